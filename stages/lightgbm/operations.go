package lightgbm

import (
	"bytes"
	"context"
	"encoding/json"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/sdk"
)

// Operations returns lightgbm.import.
func Operations() []sdk.Operation {
	return []sdk.Operation{{Signature: sdk.Stock("lightgbm.import"), Run: run}}
}

func run(ctx context.Context, inputs sdk.Artifacts) (sdk.Artifacts, error) {
	var options struct{ Class int }
	if text, ok := inputs["options"]; ok {
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&options); err != nil {
			return nil, diag.New("InvalidOptions", "the options are %.80s", text).In("options").
				Try(`give a whole number for the class: {"class": 0}`)
		}
	}
	value, warnings, err := importModel(inputs["model"], options.Class)
	if err != nil {
		return nil, err
	}
	sdk.Warn(ctx, warnings...)
	return sdk.Artifacts{"value": canon.EncodeValue(value)}, nil
}
