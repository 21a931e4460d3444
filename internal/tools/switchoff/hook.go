package main

// hookFormat is added to each instrumented package, given its name and the number of sites.
//
// SWITCHOFF holds a site and the value to hold it at. A change that makes a loop endless, or memory grow without
// bound, ends the tests long before their time runs out. SWITCHOFF_LOG names a file, to which a site and a
// value are added when the site first has that value.
const hookFormat = `package %s

import (
	switchoffFmt "fmt"
	switchoffOS "os"
	switchoffMetrics "runtime/metrics"
	switchoffAtomic "sync/atomic"
	switchoffTime "time"
)

var switchoffSite, switchoffValue = func() (site int, value bool) {
	switchoffFmt.Sscan(switchoffOS.Getenv("SWITCHOFF"), &site, &value)
	return site, value
}()

var (
	switchoffLog  = switchoffOS.Getenv("SWITCHOFF_LOG")
	switchoffHad  [%d + 1]struct{ yes, no switchoffAtomic.Bool }
	switchoffUses switchoffAtomic.Int64
)

func switchoffHook(site int, value bool) bool {
	if switchoffLog != "" {
		switchoffRecord(site, value)
	}
	if site != switchoffSite || value == switchoffValue {
		return value
	}
	switch switchoffUses.Add(1) {
	case 1:
		go switchoffWatchMemory()
	case 20_000_000:
		switchoffOS.Exit(1)
	}
	return switchoffValue
}

func switchoffRecord(site int, value bool) {
	had := &switchoffHad[site].no
	if value {
		had = &switchoffHad[site].yes
	}
	if had.Load() || had.Swap(true) {
		return
	}
	log, err := switchoffOS.OpenFile(switchoffLog, switchoffOS.O_WRONLY|switchoffOS.O_APPEND, 0)
	if err != nil {
		panic(err)
	}
	defer log.Close()
	switchoffFmt.Fprintln(log, site, value)
}

func switchoffWatchMemory() {
	memory := []switchoffMetrics.Sample{{Name: "/memory/classes/total:bytes"}}
	for range switchoffTime.Tick(20 * switchoffTime.Millisecond) {
		switchoffMetrics.Read(memory)
		if memory[0].Value.Uint64() > 1<<30 {
			switchoffFmt.Println("the tests take more than 1 GiB")
			switchoffOS.Exit(1)
		}
	}
}
`
