//go:build prod

package variables

func Production() (string, []int) {
	byOtherBuild = len(readElsewhere)
	setUp()
	return readElsewhere[0].Name, leakedElsewhere
}

func tune(list []int) { list[0]++ }
