package helper

import (
	"encoding/json"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"time"
)

type inner struct {
	Pair   [2]int
	Hidden float32
}

type lossy struct {
	inner
	Cents   int `json:"cents"`
	Upper   int `json:"ID"`
	Lower   int `json:"id"`
	Hidden  float64
	Skipped [1]int `json:"-"`
	Rate    *float32
	Quoted  float32 `json:",string"`
	Any     any
	Rows    [][2]float32
	Numbers map[int]int
	Names   map[string][1]int
	Hosts   map[netip.Addr]int
	Time    time.Time
	Raw     json.RawMessage
	Exact   json.Number
	Bytes   []byte
	Next    *lossy
}

func TestDataThatWouldBeLostIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		`{"cents": 1, "Cents": 2}`:             `the keys "cents" and "Cents"`,
		`{"Next": {"CENTS": 1, "Cents": 2}}`:   `at ["Next"]`,
		`{"ID": 1, "Id": 2}`:                   `the keys "ID" and "Id"`,
		`{"pair": [1, 2], "Pair": null}`:       `the keys "pair" and "Pair"`,
		`{"Pair": [1, 2, 3]}`:                  "more than the 2 elements",
		`{"Pair": [1]}`:                        "only 1 of the 2 elements",
		`{"Rows": [[1, 2], []]}`:               `at ["Rows"][1]`,
		`{"Names": {"a": [1, 2]}}`:             "more than the 1 elements",
		`{"Rate": 1e-60}`:                      "1e-60 would be 0 in a float32",
		`{"Quoted": "-1E-60"}`:                 "would be 0 in a float32",
		`{"Hidden": 1e-999}`:                   "would be 0 in a float64",
		`{"Any": [{"a": 1e-999}]}`:             "would be 0 in a float64",
		`{"Rate": 16777217}`:                   "would be rounded in a float32",
		`{"Numbers": {"1": 5, "01": 6}}`:       `the keys "1" and "01"`,
		`{"Numbers": {"0": 5, "-0": 6}}`:       `the keys "0" and "-0"`,
		`{"Hosts": {"::1": 5, "0::0001": 6}}`:  `the keys "::1" and "0::0001"`,
		`{"ID": 1, "id": 2, "Pair": [1, 2]}`:   "",
		`{"Hidden": 1e-60, "Rate": 0.0e-60}`:   "",
		`{"cents": 16777217, "Rate": 0.1}`:     "",
		`{"Pair": null, "Rows": [null]}`:       "",
		`{"Names": {"a": [1], "A": [2]}}`:      "",
		`{"Any": {"a": "1e-999", "A": [1]}}`:   "",
		`{"Numbers": {"1": 5, "2": 5}}`:        "",
		`{"Time": "2020-01-02T03:04:05Z"}`:     "",
		`{"Raw": [1e-999], "Exact": 1e-999}`:   "",
		`{"Bytes": "AQI=", "Next": {"id": 1}}`: "",
	} {
		_, err := Data{Bytes: []byte(text)}.decode(reflect.TypeFor[lossy]())
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
