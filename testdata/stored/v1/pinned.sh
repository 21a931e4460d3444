#!/bin/sh
echo "the pinned script ran" >&2
