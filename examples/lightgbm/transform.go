package lightgbm

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/nauxflow/nauxflow/internal/lightgbm/model"
)

// A transform makes predictions of raw scores, as LightGBM's predict does. The zero value changes nothing.
type transform struct {
	// rounds is what a random forest's scores are divided by first. It is 0 for any other model.
	rounds float64
	curve  curve
	// slope is that of the sigmoid.
	slope float64
}

type curve int

const (
	identity curve = iota
	signedSquare
	exponential
	sigmoid
	softplus
	softmax
)

// curves has every objective that LightGBM writes.
var curves = map[string]curve{
	"regression": identity, "regression_l1": identity, "huber": identity, "fair": identity, "quantile": identity,
	"mape": identity, "lambdarank": identity, "rank_xendcg": identity, "custom": identity, "": identity,
	"poisson": exponential, "gamma": exponential, "tweedie": exponential,
	"binary": sigmoid, "multiclassova": sigmoid, "cross_entropy": sigmoid, "xentropy": sigmoid,
	"cross_entropy_lambda": softplus, "xentlambda": softplus,
	"multiclass": softmax,
}

// apply also changes scores.
func (t *transform) apply(scores, out []float64) {
	if t.rounds != 0 {
		for i := range scores {
			scores[i] /= t.rounds
		}
	}
	if t.curve == softmax {
		applySoftmax(scores, out)
		return
	}
	for i, score := range scores {
		out[i] = t.of(score)
	}
}

func (t *transform) of(score float64) float64 {
	switch t.curve {
	case signedSquare:
		return score * math.Abs(score)
	case exponential:
		return math.Exp(score)
	case sigmoid:
		return 1 / (1 + math.Exp(-t.slope*score))
	case softplus:
		return math.Log1p(math.Exp(score))
	default:
		return score
	}
}

func applySoftmax(scores, out []float64) {
	greatest, total := scores[0], 0.0
	for _, score := range scores[1:] {
		greatest = max(greatest, score)
	}
	for i, score := range scores {
		scores[i] = math.Exp(score - greatest)
		total += scores[i]
	}
	for i, share := range scores {
		out[i] = share / total
	}
}

// transformOf reads a model's objective. It refuses a name or a parameter whose effect it does not know.
func transformOf(m *model.Model) (transform, error) {
	refuse := func(what, text string) error {
		return &model.Error{
			Line:    m.Line("objective"),
			Message: fmt.Sprintf("%s %.60q is not supported", what, text),
			Hint:    "set raw=true, and transform the raw scores yourself",
		}
	}
	name, parameters, _ := strings.Cut(m.Objective, " ")
	curve, isKnown := curves[name]
	if !isKnown {
		return transform{}, refuse("the objective", name)
	}
	t := transform{curve: curve, slope: 1}
	if m.Averaged {
		t.rounds = float64(len(m.Trees) / m.Classes)
	}
	for parameter := range strings.FieldsSeq(parameters) {
		key, text, _ := strings.Cut(parameter, ":")
		number, err := strconv.ParseFloat(text, 64)
		switch {
		case parameter == "sqrt":
			// LightGBM ignores it for huber, and for the objectives that have a curve of their own.
			if curve == identity && name != "huber" {
				t.curve = signedSquare
			}
		case key == "sigmoid" && err == nil && number > 0:
			t.slope = number
		case key != "num_class" || number != float64(m.Classes):
			return transform{}, refuse("the objective's parameter", parameter)
		}
	}
	return t, nil
}

// describe says what a prediction is.
func (t *transform) describe() string {
	score := "the raw score"
	if t.rounds != 0 {
		score = fmt.Sprintf("the mean of %v trees", t.rounds)
	}
	return map[curve]string{
		identity:     score,
		signedSquare: "the square of " + score + ", with its sign",
		exponential:  "the exponential of " + score,
		sigmoid:      "a probability, the sigmoid of " + score,
		softplus:     "log(1 + exp(x)) of " + score,
		softmax:      "a probability, the softmax of " + score,
	}[t.curve]
}
