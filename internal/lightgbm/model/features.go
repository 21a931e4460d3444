package model

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// FeatureNames returns the name of each feature, or nil if the file does not give as many names as features.
func (m *Model) FeatureNames() []string {
	names := strings.FieldsFunc(m.header.text("feature_names"), func(r rune) bool { return r == ' ' })
	if len(names) != m.Features {
		return nil
	}
	return names
}

// PandasCodes describes the columns that were pandas categories when the model was trained, one to
// an element. LightGBM's Python package turns such values into codes before it scores a row.
func (m *Model) PandasCodes() []string {
	if m.pandas == "" {
		return nil
	}
	var columns [][]json.RawMessage
	if err := json.Unmarshal([]byte(m.pandas), &columns); err != nil {
		return []string{"these columns, counted from 0 in each: " + printable(m.pandas)}
	}
	titles := m.titlesOf(columns)
	var described []string
	for i, categories := range columns {
		codes := make([]string, len(categories))
		for code, category := range categories {
			codes[code] = fmt.Sprintf("%s = %d", categoryText(category), code)
		}
		described = append(described, titles[i]+": "+strings.Join(codes, ", "))
	}
	return described
}

// titlesOf names the pandas columns. The file does not say which features they are, so they get
// the names of the categorical features only if those match them in number and in range.
func (m *Model) titlesOf(columns [][]json.RawMessage) []string {
	var byName, byPlace []string
	for i := range columns {
		byPlace = append(byPlace, fmt.Sprintf("the frame's category column %d of %d", i+1, len(columns)))
	}
	names, infos := m.FeatureNames(), strings.Fields(m.header.text("feature_infos"))
	if len(names) != len(infos) {
		return byPlace
	}
	for feature, info := range infos {
		greatest, isCategorical := greatestCategory(info)
		if !isCategorical {
			continue
		}
		if len(byName) == len(columns) || greatest >= len(columns[len(byName)]) {
			return byPlace
		}
		byName = append(byName, fmt.Sprintf("feature %d, %s", feature, printable(names[feature])))
	}
	if len(byName) != len(columns) {
		return byPlace
	}
	return byName
}

// greatestCategory reads one of feature_infos, which for a categorical feature is a list such as -1:2:0:1.
func greatestCategory(info string) (greatest int, isCategorical bool) {
	for word := range strings.SplitSeq(info, ":") {
		category, err := strconv.Atoi(word)
		if err != nil {
			return 0, false
		}
		greatest = max(greatest, category)
	}
	return greatest, true
}

func categoryText(category json.RawMessage) string {
	var text string
	if category[0] == '"' && json.Unmarshal(category, &text) == nil {
		return strconv.Quote(text)
	}
	return printable(string(category))
}

// DescribeFeatures lists the features in the order of a row.
func (m *Model) DescribeFeatures() string {
	names := m.FeatureNames()
	if names == nil {
		return "The file does not name them."
	}
	numbered := make([]string, len(names))
	for i, name := range names {
		numbered[i] = fmt.Sprintf("%d %s", i, printable(name))
	}
	return strings.Join(numbered, ", ") + "."
}

// printable quotes text that has anything in it which a terminal or a Go comment would not show as it is.
func printable(text string) string {
	isOdd := func(r rune) bool { return !strconv.IsPrint(r) || r == '\ufffd' }
	if slices.ContainsFunc([]rune(text), isOdd) {
		return strconv.Quote(text)
	}
	return text
}

// DescribeObjective returns the objective as the file gives it.
func (m *Model) DescribeObjective() string {
	if m.Objective == "" {
		return "custom"
	}
	return printable(m.Objective)
}
