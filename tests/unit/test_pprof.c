#include "test_pprof.h"

#include "model/profile.h"

/* One sample type, and locations 1 to 3 in the functions main, work and leaf. Strings from 6 on
 * are each test's own. */
#define TYPE "1{1:1 2:2} "
#define TABLES                                                                                     \
    "4{1:1 4{1:1}} 4{1:2 4{1:2}} 4{1:3 4{1:3}} 5{1:1 2:3} 5{1:2 2:4} 5{1:3 2:5} "                  \
    "6'' 6'samples' 6'count' 6'main' 6'work' 6'leaf' "
#define BASE TYPE TABLES

static void assert_decodes(const char *text, const rk_collapse_options *options,
                           const char *expected)
{
    rk_profile *profile = read_notation(text, options);
    assert_folded(profile, expected);
    rk_profile_free(profile);
}

static void assert_bytes_fail(struct span bytes, const rk_collapse_options *options,
                              rk_status status, const char *part_of_message)
{
    rk_profile *profile = NULL;
    rk_error error = {0};
    assert_int_equal(rk_collapse_memory(&profile, bytes.at, bytes.size, "input", options, &error),
                     status);
    assert_contains(error.message, part_of_message);
}

static void assert_fails(const char *text, rk_status status, const char *part_of_message)
{
    struct buffer bytes = encoded(text);
    assert_bytes_fail(buffer_span(&bytes), READ_WITH(.format = "pprof"), status, part_of_message);
    buffer_free(&bytes);
}

static struct location first_leaf(const rk_profile *profile)
{
    frame_id leaf = stacks_leaf(&profile->stacks, profile->samples.at[0].stack);
    return symbols_location(&profile->symbols, leaf);
}

TEST(fields_come_in_any_order_packed_or_not)
{
    const char *expected = "main;work;leaf 7\n";
    assert_decodes(BASE "2{1{3 2 1} 2{7}}", NULL, expected);
    assert_decodes("2{2:7 1:3 1:2 1:1} " TABLES TYPE, NULL, expected);
    assert_decodes(TABLES "2{1{3} 1{2 1} 2:3} " TYPE "2{1{3 2 1} 2:4}", NULL, expected);
}

TEST(unknown_fields_are_skipped)
{
    assert_decodes("99'new' " BASE "16:1 2{1:1 2:7 9{1:1}}", NULL, "main 7\n");
    /* Fields 20 and 21, of 32 and 64 bits. */
    assert_decodes("165 1 2 3 4 169 1 2 3 4 5 6 7 8 " BASE "2{1:1 2:7}", NULL, "main 7\n");
}

TEST(ids_are_keys_and_may_be_zero)
{
    assert_decodes(BASE "4{1:0xffffffffffffffff 4{1:0}} 5{2:6} 6'Main' 2{1{-1 1} 2:1}", NULL,
                   "main;Main 1\n");
}

TEST(the_default_type_is_the_named_one_or_the_last)
{
#define TWO_TYPES BASE "1{1:6 2:7} 6'cpu' 6'nanoseconds' 2{1:1 2{2 4000000000000000}} "
    assert_decodes(TWO_TYPES, NULL, "main 4000000000000000\n");
    assert_decodes(TWO_TYPES "14:1", NULL, "main 2\n");
    assert_decodes(TWO_TYPES "14:3", NULL, "main 4000000000000000\n");
    assert_decodes(TWO_TYPES, READ_WITH(.sample_type = "samples"), "main 2\n");

    rk_profile *profile = read_notation(TWO_TYPES "12:100", NULL);
    assert_string_equal(rk_profile_unit(profile), "nanoseconds");
    assert_int_equal(profile->counts, 0);
    rk_profile_free(profile);

    struct buffer bytes = encoded(TWO_TYPES);
    assert_bytes_fail(buffer_span(&bytes), READ_WITH(.sample_type = "wall"), RK_ERROR_ARGUMENT,
                      "it has: samples, cpu");
    buffer_free(&bytes);
}

TEST(the_last_line_of_a_location_is_the_caller)
{
    rk_profile *profile = read_notation(BASE "4{1:4 4{1:3} 4{1:2}} 2{1{4 1} 2:1}", NULL);
    assert_folded(profile, "main;work;leaf 1\n");
    assert_true(first_leaf(profile).is_inlined);
    rk_profile_free(profile);
}

TEST(call_sites_are_kept_only_on_request)
{
    const char *text = BASE "3{1:1 5:6} 5{1:4 2:4 3:8 4:7} 6'/bin/app' 6'work.c' 6'_Z4workv' "
                            "4{1:4 2:1 3:0x10 4{1:4 2:12 3:5}} 4{1:5 2:1 3:0x20 4{1:4 2:13}} "
                            "2{1:4 2:1} 2{1:5 2:1}";
    rk_profile *profile = read_notation(text, NULL);
    struct location leaf = first_leaf(profile);
    struct function function = symbols_function(&profile->symbols, leaf.function);
    assert_int_equal(profile->samples.count, 1);
    assert_true(!leaf.address && !leaf.line && !leaf.mapping);
    assert_string_equal(profile_string(profile, function.file).at, "work.c");
    assert_string_equal(profile_string(profile, function.system_name).at, "_Z4workv");
    assert_string_equal(profile_string(profile, function.module).at, "/bin/app");
    rk_profile_free(profile);

    profile = read_notation(text, READ_WITH(.keep_call_sites = true));
    leaf = first_leaf(profile);
    assert_int_equal(profile->samples.count, 2);
    assert_true(leaf.address == 0x10 && leaf.line == 12 && leaf.column == 5 && leaf.mapping);
    rk_profile_free(profile);
}

TEST(frames_without_a_name_get_a_stand_in)
{
    assert_decodes(BASE "3{1:1 5:6} 6'/lib/libc.so.6' 6'_Z1fv' 5{1:4 3:7} "
                        "4{1:4 2:1 3:16} 4{1:5 3:32} 4{1:6 4{1:4}} 4{1:7 2:1 4{2:9}} "
                        "2{1{7 6 5 4} 2:1} 2{2:2}",
                   NULL, "[libc.so.6];[unknown];_Z1fv;[libc.so.6] 1\n[no stack] 2\n");
}

TEST(labels_keep_samples_apart_in_any_order)
{
    rk_profile *profile = read_notation(BASE "2{1:1 2:1 3{1:4 2:5} 3{1:3 3:64 4:2}} "
                                             "2{1:1 2:2 3{1:3 3:64 4:2} 3{1:4 2:5}} 2{1:1 2:4}",
                                        NULL);
    assert_folded(profile, "main 7\n");
    assert_int_equal(profile->samples.count, 2);
    struct labels labels = profile_labels(profile, profile->samples.at[0].labels);
    assert_int_equal(labels.count, 2);
    assert_true(labels.at[0].is_number && labels.at[0].number == 64);
    assert_string_equal(profile_string(profile, labels.at[1].text).at, "leaf");
    rk_profile_free(profile);
}

TEST(negative_values_make_a_differential)
{
    rk_profile *profile = read_notation(BASE "2{1:1 2:-5} 2{1:2 2:3}", NULL);
    assert_true(rk_profile_is_differential(profile));
    assert_int_equal(profile_weights(profile, 0).baseline, 5);
    assert_int_equal(profile->counts, NO_COLUMN);
    rk_profile_free(profile);
    assert_fails(BASE "2{1:1 2:0x8000000000000000}", RK_ERROR_LIMIT, "2^63");
}

TEST(a_dropped_frame_takes_its_callees)
{
#define STACK BASE "2{1{3 2 1} 2:1} "
    assert_decodes(STACK "7:6 6'wo.*|x'", NULL, "main 1\n");
    assert_decodes(STACK "7:6 6'wor|ork'", NULL, "main;work;leaf 1\n");
    assert_decodes(STACK "7:6 8:4 6'work|leaf'", NULL, "main;work 1\n");
    assert_decodes(STACK "8:3", NULL, "main;work;leaf 1\n");
    assert_decodes(STACK "7:6 6'main|leaf'", NULL, "main;work 1\n");
    assert_decodes(STACK "7:6 6'.*'", NULL, "main;work;leaf 1\n");
    assert_decodes(BASE "4{1:4 4{1:3} 4{1:2}} 2{1{1 4 1} 2:1} 7:5", NULL, "main;work 1\n");
    assert_decodes(BASE "4{1:4} 2{1{4 1} 2:1} 7:6 6'.*n.'", NULL, "main;[unknown] 1\n");
    assert_fails(STACK "7:6 6'['", RK_ERROR_DATA, "drop_frames cannot be applied");
}

TEST(patterns_see_names_without_arguments)
{
#define CALL BASE "5{1:4 2:6} 4{1:4 4{1:4}} 2{1{4 1} 2:1} 7:7 "
    assert_decodes(CALL "6'.malloc(unsigned long)' 6'malloc'", NULL, "main 1\n");
    assert_decodes(CALL "6'(anonymous namespace)::F::operator()(int)' 6'.*::operator..'", NULL,
                   "main 1\n");
    assert_decodes(CALL "6'pkg.(*T).Run' 6'.*Run'", NULL, "main;pkg.(*T).Run 1\n");
}

TEST(dangling_references_are_located)
{
    assert_fails(TYPE "2{1:9 2:1} " TABLES, RK_ERROR_DATA,
                 "input: byte 6: a sample refers to location 9, which is not in the file");
    assert_fails(BASE "2{1{9 2 1} 2:1} 7:4", RK_ERROR_DATA, "location 9");
    assert_fails(BASE "4{1:4 4{1:9}}", RK_ERROR_DATA, "a location refers to function 9");
    assert_fails(BASE "5{1:4 2:6}", RK_ERROR_DATA, "a function's name is string 6");
    assert_fails(BASE "2{1:1 2:1 3{1:-1}}", RK_ERROR_DATA, "a label's key is string -1");
    assert_fails(BASE "13{1 60}", RK_ERROR_DATA, "input: a comment is string 60");
    assert_fails(BASE BASE, RK_ERROR_DATA, "a second function has the id 1");
    assert_fails("6'x' " BASE, RK_ERROR_DATA, "byte 0: the first string is 'x'");
}

TEST(a_file_without_mappings_is_read_with_a_note)
{
    rk_profile *profile = read_notation(BASE "4{1:4 2:1 4{1:2}} 2{1:4 2:1}", NULL);
    assert_folded(profile, "work 1\n");
    assert_noted(profile, "refer to mappings");
    rk_profile_free(profile);

    profile = read_notation(BASE "3{1:1} 4{1:4 2:9 4{1:2}} 2{1:4 2:1}", NULL);
    assert_folded(profile, "work 1\n");
    assert_noted(profile, "refer to mappings");
    rk_profile_free(profile);
}

TEST(a_sample_with_too_few_or_many_values_is_counted)
{
    rk_profile *profile = read_notation(TYPE "2{1:1} 2{1:1 2{1 2}} 2{1:2 2:3} " TABLES, NULL);
    assert_folded(profile, "work 3\n");
    assert_noted(profile, "byte 6: a sample's values number 0, and the sample types 1; skipped it "
                          "and 1 more");
    rk_profile_free(profile);
}

TEST(broken_encoding_is_located)
{
    assert_fails(TYPE "18 100 1", RK_ERROR_DATA, "byte 6: the pprof data is cut short");
    assert_fails(TYPE "18 -1", RK_ERROR_DATA, "byte 6: the pprof data is cut short");
    assert_fails(TYPE "2:1", RK_ERROR_DATA, "byte 6: this is not a field");
    assert_fails(TYPE "0:1", RK_ERROR_DATA, "byte 6: this is not a field");
    assert_fails(TYPE "2{10 100} " TABLES, RK_ERROR_DATA, "byte 6: a Sample record is damaged");
    assert_fails(BASE, RK_ERROR_EMPTY, "no samples");
}

static void assert_repetition_fails(const char *start, const char *item, int count, const char *end,
                                    const char *part_of_message)
{
    struct buffer text = {0};
    buffer_add_text(&text, start);
    while (count--)
        buffer_add_text(&text, item);
    buffer_add_text(&text, end);
    assert_fails(buffer_text(&text), RK_ERROR_LIMIT, part_of_message);
    buffer_free(&text);
}

TEST(limits_are_refused)
{
    assert_repetition_fails(BASE, TYPE, 256, "", "sample types");
    assert_repetition_fails(BASE "2{2:1 ", "3{1:1 3:1} ", 1001, "}", "labels");
    assert_repetition_fails(BASE "4{1:4 4{1:1} 4{1:2}} 2{2:1 1{", "4 ", 500001, "}}", "deeper");
}

TEST(text_and_other_protobufs_are_not_claimed)
{
    assert_reads_as("\n\n2;a 1\n", NULL, "2;a 1\n");
    assert_refused("\n\n\n\n\n\n\n\n\n\n\n\n* note\n\" \"\n", NULL, RK_ERROR_NOT_PROFILE, "not a");
    struct buffer bytes = encoded("1{8:100 10:1} 1{8:200 10:1} 1{1{1:0} 10:1}");
    assert_bytes_fail(buffer_span(&bytes), NULL, RK_ERROR_NOT_PROFILE, "not a profile");
    buffer_free(&bytes);
}

TEST(an_empty_label_is_no_label)
{
    rk_profile *profile = read_notation(BASE "2{1:1 2:1 3{1:1}}", NULL);
    assert_null(rk_sample_label(profile, 0, 0, NULL, NULL, NULL));
    rk_profile_free(profile);
}

TEST(a_default_type_of_zeros_gives_way_to_one_of_its_unit)
{
    rk_profile *profile = read_notation("1{1:1 2:4} 1{1:2 2:5} 1{1:3 2:4} 2{2{7 3 0}} "
                                        "6'' 6'alloc' 6'objects' 6'inuse' 6'bytes' 6'count'",
                                        NULL);
    assert_string_equal(rk_profile_sample_type(profile), "alloc");
    assert_noted(profile, "inuse, is all zero; using alloc");
    rk_profile_free(profile);
}

TEST(a_pattern_that_takes_too_long_is_refused)
{
    assert_fails(
        "1{1:1} 5{1:1 2:2} 7:3 6'' 6'n' 6'aaaaaaaaaaaaaaaaaaaaaaaa!b' 6'(a|aa)+(a|aa)+[bc]'",
        RK_ERROR_DATA, "drop_frames cannot be applied");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fields_come_in_any_order_packed_or_not),
        cmocka_unit_test(unknown_fields_are_skipped),
        cmocka_unit_test(ids_are_keys_and_may_be_zero),
        cmocka_unit_test(the_default_type_is_the_named_one_or_the_last),
        cmocka_unit_test(the_last_line_of_a_location_is_the_caller),
        cmocka_unit_test(call_sites_are_kept_only_on_request),
        cmocka_unit_test(frames_without_a_name_get_a_stand_in),
        cmocka_unit_test(labels_keep_samples_apart_in_any_order),
        cmocka_unit_test(negative_values_make_a_differential),
        cmocka_unit_test(a_dropped_frame_takes_its_callees),
        cmocka_unit_test(patterns_see_names_without_arguments),
        cmocka_unit_test(dangling_references_are_located),
        cmocka_unit_test(a_file_without_mappings_is_read_with_a_note),
        cmocka_unit_test(a_sample_with_too_few_or_many_values_is_counted),
        cmocka_unit_test(broken_encoding_is_located),
        cmocka_unit_test(limits_are_refused),
        cmocka_unit_test(text_and_other_protobufs_are_not_claimed),
        cmocka_unit_test(an_empty_label_is_no_label),
        cmocka_unit_test(a_default_type_of_zeros_gives_way_to_one_of_its_unit),
        cmocka_unit_test(a_pattern_that_takes_too_long_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
