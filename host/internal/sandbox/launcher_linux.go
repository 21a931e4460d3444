package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"

	"github.com/landlock-lsm/go-landlock/landlock"
	landlockcall "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

// launcherName, as the program's first argument, makes it the launcher. The rest are
// the limits in JSON, the paths to read, an empty one, and the plugin's own.
const launcherName = "nauxflow-launcher"

// The descriptors that a launcher is given.
const (
	imageFD    = 3
	lifelineFD = 4
)

// imagePath names the image, within the launcher.
var imagePath = "/proc/self/fd/" + strconv.Itoa(imageFD)

// The launcher runs from init, which is on the main thread, and so works in any
// program that links the host.
func init() {
	if len(os.Args) > 3 && os.Args[0] == launcherName {
		fmt.Fprintln(os.Stderr, "cannot launch the plugin:", launch(os.Args[1], os.Args[2:]))
		os.Exit(127)
	}
}

// launch restricts this process and becomes the plugin. It returns only on failure.
func launch(limits string, rest []string) error {
	var spec Spec
	if err := json.Unmarshal([]byte(limits), &spec); err != nil {
		return err
	}
	split := slices.Index(rest, "")
	if err := errors.Join(armLifeline(), closeInherited(), limit(spec)); err != nil {
		return err
	}
	if spec.Confined {
		if err := errors.Join(restrictFiles(rest[:split]), dropCapabilities(), restrictCalls()); err != nil {
			return err
		}
	}
	err := unix.Exec(imagePath, rest[split+1:], os.Environ())
	if errors.Is(err, unix.EACCES) || errors.Is(err, unix.ENOENT) {
		return fmt.Errorf("%w: its interpreter or loader is missing, or is not among the paths that it may read", err)
	}
	return err
}

func armLifeline() error {
	_, signal := unix.FcntlInt(lifelineFD, unix.F_SETSIG, int(unix.SIGKILL))
	_, owner := unix.FcntlInt(lifelineFD, unix.F_SETOWN, -os.Getpid())
	_, async := unix.FcntlInt(lifelineFD, unix.F_SETFL, unix.O_ASYNC)
	return errors.Join(signal, owner, async)
}

// closeInherited keeps from the plugin what the host's own parent left open.
func closeInherited() error {
	open, err := os.ReadDir("/proc/self/fd")
	for _, entry := range open {
		if fd, _ := strconv.Atoi(entry.Name()); fd > lifelineFD {
			unix.CloseOnExec(fd)
		}
	}
	return err
}

func limit(spec Spec) error {
	// The host watches resident memory. This stops what would outrun that watch, with
	// room for what runtimes reserve and never touch.
	const reserved = 512 << 20
	limits := map[int]uint64{
		unix.RLIMIT_DATA:  spec.Memory + reserved,
		unix.RLIMIT_FSIZE: spec.FileSize,
		unix.RLIMIT_CORE:  0,
	}
	for resource, most := range limits {
		var now unix.Rlimit
		if err := unix.Getrlimit(resource, &now); err != nil {
			return err
		}
		most = min(most, now.Max)
		if err := unix.Setrlimit(resource, &unix.Rlimit{Cur: most, Max: most}); err != nil {
			return err
		}
	}
	return nil
}

// systemFolders hold the programs, libraries and data that every stage may read.
var systemFolders = []string{
	"/bin", "/sbin", "/lib", "/lib32", "/lib64",
	"/usr/bin", "/usr/sbin", "/usr/lib", "/usr/lib32", "/usr/lib64", "/usr/libexec", "/usr/share",
	"/usr/local/bin", "/usr/local/lib", "/usr/local/libexec", "/usr/local/share",
}

func restrictFiles(read []string) error {
	// Best effort would enforce nothing where there is no Landlock at all.
	version, err := landlockcall.LandlockGetABIVersion()
	if err != nil {
		return err
	}
	// Moving a file between folders is a right of its own. Version 1 cannot grant it, and
	// if it is asked to, best effort again enforces nothing.
	scratch := landlock.RWDirs(".")
	if version >= 2 {
		scratch = scratch.WithRefer()
	}
	rules := []landlock.Rule{
		scratch,
		landlock.RODirs(systemFolders...).IgnoreIfMissing(),
		landlock.ROFiles("/etc/ld.so.cache", "/dev/zero", "/dev/urandom").IgnoreIfMissing(),
		landlock.RWFiles("/dev/null"),
	}
	for _, path := range read {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			rules = append(rules, landlock.RODirs(path))
		} else {
			rules = append(rules, landlock.ROFiles(path))
		}
	}
	return landlock.V11.BestEffort().Restrict(rules...)
}

// dropCapabilities leaves root only the power to read what Landlock allows. Landlock
// has set no_new_privs, so exec gives none back.
func dropCapabilities() error {
	header, sets := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, [2]unix.CapUserData{}
	if err := unix.Capget(&header, &sets[0]); err != nil {
		return err
	}
	keep := sets[0].Permitted & (1 << unix.CAP_DAC_READ_SEARCH)
	sets = [2]unix.CapUserData{{Effective: keep, Permitted: keep}}
	return unix.Capset(&header, &sets[0])
}
