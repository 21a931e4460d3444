package variables

import "testing"

var Exported = exportedByTest

func TestVariables(t *testing.T) {
	byTest[0].Name = "b"
	byTestMethod.Add("b")
	zero(byTestCall)
	number := 1
	number++
	t.Log(readByTest, readByTest.Count())
}
