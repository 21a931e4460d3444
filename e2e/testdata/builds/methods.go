package main

import "reflect"

type level int

func methods(l level) int { return reflect.TypeOf(l).NumMethod() }
