package research

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"workloads/internal/harness"
)

// agent is a robot's one time in odds.
func agent(r *rand.Rand, odds int) string {
	name, version := harness.Word(r), 100+r.IntN(40)
	if harness.OneIn(r, odds) {
		return fmt.Sprintf("Mozilla/5.0 (compatible; %s%s+https://%[1]s.example/about)",
			name, harness.Pick(r, "bot/2.1; ", "Bot/1.0; ", "bot; ", "-Crawler ", "spider/3.0; "))
	}
	system := harness.Pick(r, "Windows NT 10.0; Win64; x64", "Macintosh; Intel Mac OS X 10_15_7", "X11; Linux x86_64", "Linux; Android 14; "+name)
	chrome := fmt.Sprintf("Mozilla/5.0 (%s) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/%d.0.0.0 Safari/537.36", system, version)
	firefox := fmt.Sprintf("Mozilla/5.0 (%s; rv:%d.0) Gecko/20100101 Firefox/%[2]d.0", system, version)
	return harness.Pick(r, chrome, chrome, chrome, chrome, firefox, fmt.Sprintf("%s-client/%d.%d", name, r.IntN(9), r.IntN(20)))
}

func TestSame(t *testing.T) {
	harness.Same(t, 2, isBot, IsBot, harness.Garbled(func(r *rand.Rand) string {
		if harness.OneIn(r, 4) {
			// U+017F folds to s.
			return harness.Pick(r, "", "", "bo", "craw", harness.Word(r), agent(r, 100)) +
				harness.Pick(r, "bot", "BOT", "bOt", "bots", "crawler", "CRAWLER", "crawl", "Spider", "\u017fpider") +
				harness.Pick(r, "", "/", " ", ";", ")", "\n", ":")
		}
		return agent(r, 3)
	}))
}

func TestGain(t *testing.T) {
	harness.Gain("research", harness.Many(20000, func(r *rand.Rand) string { return agent(r, 8) }), isBot, IsBot)
}
