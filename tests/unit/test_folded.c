#include "support.h"

#define ZLIB_CONST
#include <zlib.h>

TEST(equal_stacks_merge_and_sort_as_text)
{
    assert_reads_as("k;read;copy 1\nk;read2 2\nk;read 3\nk;read 4\n", NULL,
                    "k;read 7\nk;read2 2\nk;read;copy 1\n");
}

TEST(long_stacks_keep_every_frame_however_much_they_share)
{
    struct buffer text = {0};
    struct buffer expected = {0};
    for (int line = 1000; line < 5000; line++) {
        for (int depth = 0; depth < 100; depth++) {
            int variant = depth < 50 ? 0 : line;
            buffer_printf(&text, "f%d_%d;%s", depth, variant, depth % 7 ? "" : ";");
            buffer_printf(&expected, "f%d_%d;", depth, variant);
        }
        buffer_add_text(&text, "leaf 1\n");
        buffer_add_text(&expected, "leaf 1\n");
    }
    rk_profile *profile = read_bytes(buffer_span(&text), NULL);
    assert_folded(profile, buffer_text(&expected));
    rk_profile_free(profile);
    buffer_free(&text);
    buffer_free(&expected);
}

TEST(counts_are_exact)
{
    assert_reads_as("a 400000000000000001\nb 3e+06\n", NULL, "a 400000000000000001\nb 3000000\n");
    assert_reads_as("a 2\nb 0.125\na .5\nc 0.30000000000000004\n", NULL, "a 2.5\nb 0.125\nc 0.3\n");
}

TEST(a_sum_past_the_limit_is_an_error)
{
    assert_refused("a 9000000000000000000\nb 9000000000000000000\n", NULL, RK_ERROR_LIMIT, "2^63");
    assert_refused("a 9000000000000000000\nb 0.5\n", NULL, RK_ERROR_LIMIT, "2^63");
}

TEST(files_as_people_save_them_read_like_clean_ones)
{
    const char *clean = "a;b 1\na;c d 2\n";
    assert_reads_as("a;b 1\r\na;c d 2\r\n", NULL, clean);
    assert_reads_as("a;b 1\ra;c d 2", NULL, clean);
    assert_reads_as("\xef\xbb\xbf# rate: 5\n\n  a;b\t1  \n\na;c d   2\n\n", NULL, clean);
    rk_profile *profile = read_bytes(SPAN("\xff\xfe\xe9\0 \0007\0\r\0\n\0"), NULL);
    assert_folded(profile, "é 7\n");
    rk_profile_free(profile);
}

TEST(damaged_lines_are_counted_and_located)
{
    const char *text = "a;b 1\na;c -5\na;d 1,5\na;e 2\n";
    rk_profile *profile = read_text(text, NULL);
    assert_folded(profile, "a;b 1\na;e 2\n");
    assert_noted(profile, "input: line 2: the count '-5' is negative; skipped it and 1 more");
    rk_profile_free(profile);
    assert_refused(text, READ_WITH(.strict = true), RK_ERROR_DATA, "input: line 2");
    assert_refused("a;b 1,5\n", NULL, RK_ERROR_DATA, "has a comma");
}

TEST(two_counts_are_a_differential_only_on_every_line)
{
    rk_profile *profile = read_text("a;b 1 2\na;b 3 4\n", NULL);
    assert_true(rk_profile_is_differential(profile));
    assert_folded(profile, "a;b 4 6\n");
    rk_profile_free(profile);

    assert_reads_as("a;b 1 2\na;b 1 4\na 5\n", NULL, "a 5\na;b 1 6\n");
    assert_reads_as("a;b 1 2\na;b 1 4\n", READ_WITH(.counts = 1), "a;b 1; 6\n");
}

TEST(a_header_names_the_sample_types)
{
    const char *text = "samples/count cpu/nanoseconds\na;b 3 30\na 1 -10\n";
    rk_profile *profile = read_text(text, NULL);
    assert_string_equal(rk_profile_unit(profile), "nanoseconds");
    struct buffer again = exported(profile, EXPORT_WITH(.headers = true));
    assert_string_equal(buffer_text(&again), "samples/count cpu/nanoseconds\na 1 -10\na;b 3 30\n");
    assert_folded(profile, buffer_text(&again));
    buffer_free(&again);
    rk_profile_free(profile);

    assert_reads_as(text, READ_WITH(.sample_type = "samples"), "a 1\na;b 3\n");
    assert_refused(text, READ_WITH(.sample_type = "heap"), RK_ERROR_ARGUMENT, "has: samples, cpu");
}

TEST(other_text_is_not_claimed)
{
    assert_refused("", NULL, RK_ERROR_EMPTY, "input: it is empty");
    assert_refused("Chapter 1\nIt was a dark night; rain fell.\n", NULL, RK_ERROR_NOT_PROFILE,
                   "not a profile");
    assert_refused("PERFILE2h", NULL, RK_ERROR_DATA, "it ends inside its header");
}

static struct buffer gzipped(struct span text)
{
    struct buffer packed = {0};
    z_stream stream = {.next_in = (const Bytef *)text.at, .avail_in = (uInt)text.size};
    deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
    stream.avail_out = (uInt)deflateBound(&stream, text.size);
    buffer_reserve(&packed, stream.avail_out);
    stream.next_out = (Bytef *)packed.at;
    assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
    packed.size = stream.total_out;
    deflateEnd(&stream);
    return packed;
}

TEST(gzip_members_are_one_stream_and_must_be_whole)
{
    struct buffer both = gzipped(SPAN("a;b 1\n"));
    struct buffer second = gzipped(SPAN("a;b 2\n"));
    buffer_add(&both, buffer_span(&second));
    rk_profile *profile = read_bytes(buffer_span(&both), NULL);
    assert_folded(profile, "a;b 3\n");
    rk_profile_free(profile);

    rk_error error;
    assert_int_equal(rk_collapse_memory(&profile, both.at, both.size - 5, "input", NULL, &error),
                     RK_ERROR_DATA);
    assert_contains(error.message, "cut short");
    buffer_free(&both);
    buffer_free(&second);
}

TEST(any_number_of_threads_gives_the_same_profile)
{
    struct buffer text = {0};
    uint64_t seed = 1;
    for (int line = 1; line <= 60000; line++) {
        for (uint32_t depth = random_below(&seed, 12); depth > 0; depth--)
            buffer_printf(&text, "function_%u;", random_below(&seed, 5));
        buffer_printf(&text, line == 50000 ? "leaf x%u\r\n" : "leaf %u\r\n",
                      random_below(&seed, 9));
    }
    struct buffer first = {0};
    for (int threads = 1; threads <= 5; threads += 2) {
        rk_profile *profile =
            read_bytes(buffer_span(&text), READ_WITH(.threads = threads, .keep_order = true));
        assert_noted(profile, "line 50000:");
        if (threads == 1)
            first = exported(profile, NULL);
        assert_folded(profile, buffer_text(&first));
        rk_profile_free(profile);
    }
    buffer_free(&first);
    buffer_free(&text);
}

TEST(what_is_written_reads_back_whatever_the_names)
{
    static const char *const names[] = {"a", "worker 1", "# setup",       "#",  " padded ",
                                        "7", "n 1e3",    "\xef\xbb\xbfx", "a/b"};
    for (uint64_t seed = 0; seed < 300; seed++) {
        uint64_t random = seed;
        rk_builder *builder = NULL;
        rk_profile *profile = NULL;
        assert_ok(rk_builder_new(&builder, "input", NULL, &error));
        rk_builder_add_sample_type(builder, "samples", "count", 0);
        for (uint32_t depth = 1 + random_below(&random, 2); depth--;)
            rk_builder_push_frame(builder, names[random_below(&random, COUNT_OF(names))], NULL, 0,
                                  NULL, 0);
        assert_ok(rk_builder_add_sample(builder, (int64_t[]){5}, 1, &error));
        assert_ok(rk_builder_finish(&profile, builder, &error));

        struct buffer text = exported(profile, NULL);
        rk_profile *back = read_bytes(buffer_span(&text), NULL);
        assert_false(rk_profile_is_differential(back));
        rk_stack read = rk_sample_stack(back, 0);
        for (rk_stack built = rk_sample_stack(profile, 0); built;
             built = rk_stack_callers(profile, built)) {
            assert_string_equal(rk_stack_frame(back, read, NULL, NULL, NULL, NULL),
                                rk_stack_frame(profile, built, NULL, NULL, NULL, NULL));
            read = rk_stack_callers(back, read);
        }
        assert_int_equal(read, RK_NO_STACK);
        rk_profile_free(back);
        rk_profile_free(profile);
        buffer_free(&text);
    }
}

TEST(austin_says_what_it_measured)
{
    const char *full = "P1;T0:1;a 100,0,4096\nP1;T0:1;b 40,1,-512\n";
    assert_reads_as(full, NULL, "P1;T0:1;a 100\nP1;T0:1;b 40\n");
    assert_reads_as(full, READ_WITH(.sample_type = "cpu"), "P1;T0:1;a 100\n");
    assert_reads_as(full, READ_WITH(.sample_type = "freed"), "P1;T0:1;b 512\n");
    assert_reads_as("# mode: memory\nP1;T1;a 9\nP1;T1;a -4\n", READ_WITH(.strict = true),
                    "P1;T1;a 9\n");
    rk_profile *profile = read_text("# austin: 3.7.0\n# mode: cpu\n\nP1;T1;a 9\n", NULL);
    assert_string_equal(rk_profile_unit(profile), "microseconds");
    rk_profile_free(profile);
}

static void assert_warned(const char *text, const char *part)
{
    rk_profile *profile = read_text(text, NULL);
    assert_noted(profile, "warning: input: ");
    assert_noted(profile, part);
    rk_profile_free(profile);
}

TEST(signs_of_a_misreading_are_warnings)
{
    assert_warned("a;b 1\n[no stack] 9\n", "90% of its weight has no frames");
    assert_warned("a;b 1\na;c 1\nx\ny\nz\n",
                  "most of it (3 of 5 records) could not be read as folded");
    struct buffer log = {0};
    for (int i = 0; i < 12; i++)
        buffer_printf(&log, "request %d took %d ms and gave status 200\n", i, i);
    assert_warned(buffer_text(&log), "no line has a ';'");
    buffer_free(&log);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_stacks_merge_and_sort_as_text),
        cmocka_unit_test(long_stacks_keep_every_frame_however_much_they_share),
        cmocka_unit_test(counts_are_exact),
        cmocka_unit_test(a_sum_past_the_limit_is_an_error),
        cmocka_unit_test(files_as_people_save_them_read_like_clean_ones),
        cmocka_unit_test(damaged_lines_are_counted_and_located),
        cmocka_unit_test(two_counts_are_a_differential_only_on_every_line),
        cmocka_unit_test(a_header_names_the_sample_types),
        cmocka_unit_test(other_text_is_not_claimed),
        cmocka_unit_test(gzip_members_are_one_stream_and_must_be_whole),
        cmocka_unit_test(any_number_of_threads_gives_the_same_profile),
        cmocka_unit_test(what_is_written_reads_back_whatever_the_names),
        cmocka_unit_test(austin_says_what_it_measured),
        cmocka_unit_test(signs_of_a_misreading_are_warnings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
