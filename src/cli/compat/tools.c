#include "cli/compat/compat.h"

/* clang-format off */

/* A flag that is one of our options, under the same name. */
#define SWITCH(name) {name, name, 0}
#define VALUE(name) {name, name "=", 0}
#define READER(name) {name, "reader-option=" name, 0}

#define HELP {"help", "help", 'h'}
#define LOGGING {"quiet", "quiet", 'q'}, {"verbose", "nothing", 'v'}
#define THREADS {"nthreads", "threads=", 'n'}

#define SHARED_PICTURE_FLAGS \
    VALUE("title"), VALUE("subtitle"), VALUE("width"), VALUE("height"), VALUE("fonttype"), \
    VALUE("fontsize"), VALUE("fontwidth"), VALUE("countname"), VALUE("nametype"), \
    VALUE("bgcolors"), VALUE("nameattr"), VALUE("factor"), VALUE("notes"), SWITCH("hash"), \
    SWITCH("cp"), SWITCH("reverse"), SWITCH("flamechart"), SWITCH("negate")

#define SHARED_PERF_FLAGS \
    READER("pid"), READER("tid"), READER("addrs"), {"kernel", "annotate-kernel", 0}, \
    {"jit", "annotate-jit", 0}, {"all", "annotate-kernel annotate-jit", 0}, \
    {"event-filter", "sample-type=", 0}

static const struct tool_flag FLAMEGRAPH[] = {
    SHARED_PICTURE_FLAGS, VALUE("minwidth"), VALUE("colors"), VALUE("total"), VALUE("encoding"),
    SWITCH("random"), SWITCH("inverted"), SWITCH("help"), {0},
};

static const struct tool_flag PERF[] = {
    SHARED_PERF_FLAGS, READER("inline"), READER("context"), READER("srcline"), HELP, {0},
};

static const struct tool_flag JSTACK[] = {
    {"include-tname", "no-reader-option=no-include-tname", 0},
    READER("no-include-tname"),
    {"noinclude-tname", "reader-option=no-include-tname", 0},
    READER("include-tid"),
    {"no-include-tid", "no-reader-option=include-tid", 0},
    {"noinclude-tid", "no-reader-option=include-tid", 0},
    READER("shorten-pkgs"),
    {"no-shorten-pkgs", "no-reader-option=shorten-pkgs", 0},
    {"noshorten-pkgs", "no-reader-option=shorten-pkgs", 0},
    HELP, {0},
};

static const struct tool_flag INSTRUMENTS[] = {
    {"inverted", "reader-option=inverted=yes reader-option=as-exported", 0}, HELP, {0},
};

static const struct tool_flag DIFF_FOLDED[] = {
    {"normalize", "normalize", 'n'}, {"strip-hex", "rename=0x[0-9a-fA-F]+=0x...", 's'},
    LOGGING, HELP, {0},
};

static const struct tool_flag HELP_ALONE[] = {HELP, {0}};

static const struct tool_flag INFERNO_FLAMEGRAPH[] = {
    SHARED_PICTURE_FLAGS, {"minwidth", "minpercent=", 0}, {"colors", "colors=", 'c'},
    {"inverted", "inverted", 'i'}, {"reverse", "reverse", 'r'}, SWITCH("colordiffusion"),
    SWITCH("truncate-text-right"), VALUE("search-color"), VALUE("stroke-color"), VALUE("uicolor"),
    VALUE("base"), {"deterministic", "nothing", 0}, {"no-sort", "nothing", 0},
    {"pretty-xml", "nothing", 0}, {"no-javascript", "nothing", 0}, LOGGING, HELP, {0},
};

static const struct tool_flag INFERNO_PERF[] = {
    SHARED_PERF_FLAGS, {"skip-after", "reader-option=skip-after=", 0}, THREADS, LOGGING, HELP, {0},
};

static const struct tool_flag INFERNO_COLLAPSE[] = {THREADS, LOGGING, HELP, {0}};

/* A meaning that ends in "=" would take a value, so the module is replaced by an empty group. */
#define NO_MODULES "rename=^[^`]*`()=$1"

static const struct tool_flag ELFUTILS[] = {READER("pid"), READER("tid"), HELP, {0}};

static const struct tool_flag SAMPLE_AWK[] = {
    {"MODULES=0", NO_MODULES, 0}, {"MODULES=1", "nothing", 0}, HELP, {0},
};

static const struct tool_flag INFERNO_DTRACE[] = {
    {"includeoffset", "reader-option=offsets", 0}, THREADS, LOGGING, HELP, {0},
};

static const struct tool_flag INFERNO_MODULES[] = {
    {"no-modules", NO_MODULES, 0}, LOGGING, HELP, {0},
};

static const struct tool_flag INFERNO_GHCPROF[] = {
    {"time", "nothing", 0}, {"ticks", "no-reader-option=per-mille sample-type=ticks", 0},
    {"bytes", "no-reader-option=per-mille sample-type=alloc", 0}, LOGGING, HELP, {0},
};

static const struct tool_flag INFERNO_PLAIN[] = {LOGGING, HELP, {0}};

static const struct tool_flag GUESS[] = {
    {"input", "input=", 'i'}, {"output", "output=", 'o'}, {"overlap", "repair-overlap=", 'O'},
    {"base", "repair-keep=", 'b'}, {"depth", "repair-depth=", 'd'}, {"verbose", "nothing", 'v'},
    HELP, {0},
};

#define COLLAPSE "accept-empty reader-option=raw-rust from="
#define DRAW "from=folded no-embed calls=merge "
#define COMPARE_FOLDED "accept-empty from=folded counts=1 to=folded"
#define FOLD_RECURSION "accept-empty from=folded counts=1 fold-recursion"

const struct tool TOOLS[] = {
    {"flamegraph.pl", "Draw folded stacks as an SVG", RENDER, DIALECT_PERL,
     DRAW "classic minwidth=0.1 draw-errors", FLAMEGRAPH},
    {"difffolded.pl", "Put two folded files side by side", DIFF, DIALECT_GNU,
     COMPARE_FOLDED, DIFF_FOLDED},
    {"stackcollapse.pl", "Fold DTrace stacks", CONVERT, DIALECT_PERL,
     COLLAPSE "dtrace reader-option=raw-keys blank-no-stack", HELP_ALONE},
    {"stackcollapse-bpftrace.pl", "Fold bpftrace stacks", CONVERT, DIALECT_PERL,
     COLLAPSE "bpftrace reader-option=raw-frames", HELP_ALONE},
    {"stackcollapse-elfutils.pl", "Fold eu-stack backtraces", CONVERT, DIALECT_PERL,
     COLLAPSE "eu-stack", ELFUTILS},
    {"stackcollapse-gdb.pl", "Fold gdb backtraces", CONVERT, DIALECT_PERL,
     COLLAPSE "gdb", HELP_ALONE},
    {"stackcollapse-go.pl", "Fold the text of go tool pprof -raw", CONVERT, DIALECT_PERL,
     COLLAPSE "pprof-raw sample-type=0", HELP_ALONE},
    {"stackcollapse-instruments.pl", "Fold an Instruments call tree", CONVERT, DIALECT_PERL,
     COLLAPSE "instruments reader-option=inverted=no", INSTRUMENTS},
    {"stackcollapse-jstack.pl", "Fold Java thread dumps", CONVERT, DIALECT_PERL,
     COLLAPSE "jstack reader-option=basic-waits", JSTACK},
    {"stackcollapse-perf.pl", "Fold the text of perf script", CONVERT, DIALECT_PERL,
     COLLAPSE "perf reader-option=merge-lambdas", PERF},
    {"stackcollapse-recursive.pl", "Merge direct recursion in folded stacks", CONVERT, DIALECT_PERL,
     FOLD_RECURSION, HELP_ALONE},
    {"stackcollapse-sample.awk", "Fold a report of macOS sample", CONVERT, DIALECT_AWK,
     COLLAPSE "sample", SAMPLE_AWK},
    {"stackcollapse-stap.pl", "Fold SystemTap stacks", CONVERT, DIALECT_PERL,
     COLLAPSE "stap blank-no-stack", HELP_ALONE},
    {"stackcollapse-vtune.pl", "Fold a VTune top-down report", CONVERT, DIALECT_PERL,
     COLLAPSE "vtune " NO_MODULES, HELP_ALONE},
    {"inferno-flamegraph", "Draw folded stacks as an SVG", RENDER, DIALECT_GNU,
     DRAW "minpercent=0.01 right-to-left", INFERNO_FLAMEGRAPH},
    {"inferno-collapse-perf", "Fold the text of perf script", CONVERT, DIALECT_GNU,
     "accept-empty from=perf reader-option=merge-lambdas", INFERNO_PERF},
    {"inferno-collapse-dtrace", "Fold DTrace stacks", CONVERT, DIALECT_GNU,
     "accept-empty from=dtrace reader-option=raw-keys", INFERNO_DTRACE},
    {"inferno-collapse-sample", "Fold a report of macOS sample", CONVERT, DIALECT_GNU,
     "accept-empty from=sample", INFERNO_MODULES},
    {"inferno-collapse-xctrace", "Fold an xctrace export", CONVERT, DIALECT_GNU,
     "accept-empty from=xctrace sample-type=samples", INFERNO_PLAIN},
    {"inferno-collapse-vtune", "Fold a VTune top-down report", CONVERT, DIALECT_GNU,
     "accept-empty from=vtune", INFERNO_MODULES},
    {"inferno-collapse-vsprof", "Fold a Visual Studio call tree", CONVERT, DIALECT_GNU,
     "accept-empty from=vsprof reader-option=no-process sample-type=calls", INFERNO_PLAIN},
    {"inferno-collapse-ghcprof", "Fold a GHC profile", CONVERT, DIALECT_GNU,
     "accept-empty from=ghc reader-option=per-mille", INFERNO_GHCPROF},
    {"inferno-collapse-guess", "Fold a profile in any format", CONVERT, DIALECT_GNU,
     "accept-empty", INFERNO_COLLAPSE},
    {"inferno-collapse-recursive", "Merge direct recursion in folded stacks", CONVERT, DIALECT_GNU,
     FOLD_RECURSION, INFERNO_COLLAPSE},
    {"inferno-diff-folded", "Put two folded files side by side", DIFF, DIALECT_GNU,
     COMPARE_FOLDED, DIFF_FOLDED},
    {"guess-fold", "Repair folded stacks", CONVERT, DIALECT_GNU,
     "accept-empty from=folded to=folded flamechart input-order repair=all", GUESS},
    {"guess-pprof", "Repair a pprof profile", CONVERT, DIALECT_GNU,
     "from=pprof to=pprof repair=all", GUESS},
    {0},
};
/* clang-format on */
