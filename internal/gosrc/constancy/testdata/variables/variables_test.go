package variables

import "testing"

func TestVariables(t *testing.T) {
	byTest[0].Name = "b"
	byTestMethod.Add("b")
	t.Log(readByTest, readByTest.Count())
}
