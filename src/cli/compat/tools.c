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
    {"stackcollapse-gdb.pl", "Fold gdb backtraces", CONVERT, DIALECT_PERL,
     COLLAPSE "gdb", HELP_ALONE},
    {"stackcollapse-instruments.pl", "Fold an Instruments call tree", CONVERT, DIALECT_PERL,
     COLLAPSE "instruments reader-option=inverted=no", INSTRUMENTS},
    {"stackcollapse-jstack.pl", "Fold Java thread dumps", CONVERT, DIALECT_PERL,
     COLLAPSE "jstack reader-option=basic-waits", JSTACK},
    {"stackcollapse-perf.pl", "Fold the text of perf script", CONVERT, DIALECT_PERL,
     COLLAPSE "perf", PERF},
    {"stackcollapse-recursive.pl", "Merge direct recursion in folded stacks", CONVERT, DIALECT_PERL,
     FOLD_RECURSION, HELP_ALONE},
    {"stackcollapse-stap.pl", "Fold SystemTap stacks", CONVERT, DIALECT_PERL,
     COLLAPSE "stap blank-no-stack", HELP_ALONE},
    {"inferno-flamegraph", "Draw folded stacks as an SVG", RENDER, DIALECT_GNU,
     DRAW "minpercent=0.01 right-to-left", INFERNO_FLAMEGRAPH},
    {"inferno-collapse-perf", "Fold the text of perf script", CONVERT, DIALECT_GNU,
     "accept-empty from=perf", INFERNO_PERF},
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
