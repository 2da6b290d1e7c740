/* Uses every options struct as the first release declared it. Each lies alone on the heap, so that
 * AddressSanitizer catches a library that reads past its end. */
#include <rekindle/rekindle.h>

#include <stdlib.h>

#define NEW_OPTIONS(stage)                                                                         \
    rk_##stage##_options *stage = malloc(sizeof *stage);                                           \
    if (!stage)                                                                                    \
        abort();                                                                                   \
    *stage = rk_##stage##_options_default()

static const char INPUT[] = "main;a;b;c;d 1\n[truncated];a;b;c;d;e 2\nmain;idle 4\n";

static rk_error error;

static void expect(bool holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "%s failed: %s\n", what, error.message);
        abort();
    }
}

#define CALL(call) expect((call) == RK_OK, #call)

static rk_profile *refined(void)
{
    NEW_OPTIONS(collapse);
    NEW_OPTIONS(guess);
    NEW_OPTIONS(filter);
    rk_profile *profile = NULL;
    filter->ignore = (const char *const[]){"idle", NULL};
    CALL(rk_collapse_memory(&profile, INPUT, sizeof INPUT - 1, "input", collapse, &error));
    CALL(rk_guess(profile, guess, &error));
    CALL(rk_filter(profile, filter, &error));
    free(collapse);
    free(guess);
    free(filter);
    return profile;
}

static void list(const rk_profile *profile, FILE *out)
{
    NEW_OPTIONS(export);
    NEW_OPTIONS(report);
    rk_report *made = NULL;
    CALL(rk_export(profile, out, export, &error));
    CALL(rk_report_build(&made, profile, report, &error));
    expect(strcmp(rk_report_function(made, 0, NULL), "e") == 0, "the ranking");
    rk_report_free(made);
    free(export);
    free(report);
}

static void draw(const rk_profile *profile, FILE *out)
{
    NEW_OPTIONS(tree);
    NEW_OPTIONS(layout);
    NEW_OPTIONS(render);
    rk_tree *built = NULL;
    rk_picture *picture = NULL;
    layout->title = "An old client";
    layout->embed = profile;
    tree->min_share = rk_layout_min_share(layout);
    CALL(rk_tree_build(&built, profile, tree, &error));
    CALL(rk_layout(&picture, built, layout, &error));
    CALL(rk_render(picture, out, render, &error));
    rk_picture_free(picture);
    rk_tree_free(built);
    free(tree);
    free(layout);
    free(render);
}

int main(void)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    rk_profile *profile = refined();
    list(profile, out);
    expect(strcmp(text, "main;a;b;c;d 1\nmain;a;b;c;d;e 2\n") == 0, "the folded text");
    draw(profile, out);
    fclose(out);
    expect(strstr(text, ">An old client<") != NULL, "the picture");
    rk_profile_free(profile);
    free(text);
    return 0;
}
