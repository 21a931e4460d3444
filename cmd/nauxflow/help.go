package main

// details has, by a command's name, what its --help says after the summary.
var details = map[string]string{
	"run": `One failure does not stop the other specializations, and the highest exit code wins. A mistake in
the HCL stops the run before it starts. Warnings go to stderr, and leave the exit code as it is.

A result appears whole and at once. If a run fails, an older result stays, and is reported as stale.
Only a folder that nauxflow made is replaced, and only while it holds just the files listed in its
.nauxflow.

Results that the file does not declare are reported, and --prune removes them, whatever --only says.
So give each pipeline file a folder of its own before you prune.

--keep writes DIR/NAME/STAGE/OUTPUT, even if the run is refused. An importer's folder is
import-STAGE.`,

	"generate": `Specializations with no go block are passed over. What no validator admitted is refused, even with
unvalidated = true. The same inputs give the same bytes on any machine.

A file and its companions are replaced together, and only if every specialization in the file was
admitted. So --only takes whole files. Only an empty file, or one that nauxflow generated, is
replaced.

A generated file that no go block names any longer is removed. It is looked for in the folders that
the blocks write to, and in the pipeline file's repository, or else its module, or else its folder.
It stays if:
  - another pipeline file generated it, or it does not name its pipeline file (UnknownOrigin warns
    of that);
  - --only is given;
  - any file could not be generated, in which case nothing is written in its folder either;
  - its specialization's file depends on a variable. Delete it yourself.

--check fails on a file that is missing, stale or left over. CRLF line ends do not make one stale.`,

	"verify": `Whatever could not be checked gets a warning: other Go than today's printer gives, labels that are
not compared with your source, a value from an importer that is not a stock one, a plugin that
differs from its pin, a pipeline file that lies inside the bundle, or any other file. --strict makes
each of those exit code 1.

--against compares the source, the static values and the budgets. It runs the stock importers and
the lowering of Go again, and starts no other plugin of that file. The bundle is compared with the
specialization that --only or its folder names, or else with any. With --strict it also does what
generate --check does, which a file that needs a plugin other than the stock ones cannot pass.

--all needs each specialization's bundle, with all that its pipeline publishes, and nothing else.

--out writes nothing unless every bundle passes. With --against it takes the labels from your
source.

Limits come from the flags alone, since a bundle chooses its own budgets.`,

	"eval": `It takes a .nx file, a canonical program or a bundle. Arguments and results are JSON, as static
values are, and --arg takes a Text without quotes.

A fault that the program raises is exit code 1 with --arg, and a result such as {"error":"Overflow"}
in a batch. A bad line ends a batch with exit code 2, and a run past --max-steps with exit code 1.`,

	"explain": `It verifies the bundle, and runs the stock stages again to see what became of each line. So it
cannot explain the lines of a residual that today's stages would not make.`,

	"plan": `It checks the HCL, the graphs, the sources, the static values and the pins. It loads and lowers a Go
source, and starts each plugin that is not a stock one, to ask what it offers.`,

	"show": `The .nx compiles back to the same bytes. Names come from a names file beside it, and are not
checked.`,

	"init": `It overwrites nothing.`,

	"pin": `That includes the stock plugins that the file runs, so pin again after an upgrade. A single digest
is replaced. A list gains this machine's digest and loses none, so take old ones out yourself.`,
}
