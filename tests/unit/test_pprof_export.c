#include "test_pprof_written.h"

TEST(functions_and_locations_are_shared)
{
    Pprof__Profile *message = written(read_text("a;b;a 1\nb;a 2\nb;a_[i] 3\nc;b;a_[i] 4\n", NULL));
    assert_int_equal(message->n_functions, 4);
    assert_int_equal(message->n_locations, 4);
    pprof__profile__free_unpacked(message, NULL);
}

TEST(inlined_frames_join_their_callers_location)
{
    assert_written(read_text("a;b_[i];c_[i];d_[k] 1\nr_[i];_[i] 2\n[no stack] 3\n", NULL),
                   "samples/count period=1 of samples/count\n"
                   "(a > b system=b_[i] > c system=c_[i])(d_[k]) 1\n"
                   "(r system=r_[i] > _[i]) 2\n"
                   " 3");
}

TEST(modules_become_mappings)
{
    const char *text = "app 1 1.0: 5 cycles:\n\t10 f->g (/bin/app)\n\t20 main (/bin/app)\n\n";
    assert_written(read_text(text, WITH_CALL_SITES),
                   "samples/count cycles/count period=5 of cycles/count in /bin/app functions=1\n"
                   "(app)(main at 32 in /bin/app functions=1)"
                   "(f > g system=g_[i] at 16 in /bin/app functions=1) 1 5");
}

TEST(made_up_names_are_unsymbolized_again)
{
    const char *text = "1{1:1} 3{1:1 5:2} 4{1:1 2:1 3:16} 4{1:2} 2{1{2 1} 2:1} 6'' 6'n' 6'/app'";
    assert_written(read_notation(text, WITH_CALL_SITES),
                   "n period=1 of n in /app\n( at 16 in /app)() 1");
    assert_survives_pprof(read_notation(text, NULL), NULL);
}

TEST(equal_samples_merge_and_dropped_frames_stay_out)
{
    assert_written(read_notation("1{1:1} 5{1:7 2:2} 5{1:8 2:3} 4{1:5 4{1:7}} 4{1:6 4{1:8}} 7:3 "
                                 "2{1{6 5} 2:1} 2{1:5 2:2} 6'' 6'n' 6'main' 6'malloc'",
                                 WITH_CALL_SITES),
                   "n period=1 of n\n(main) 3");
}

TEST(fractions_move_to_a_finer_unit)
{
    assert_written(
        read_text("a/seconds b/milliseconds c/kilobytes d/minutes e/seconds\n"
                  "f 1.5 0.0001 0.5 0.25 0.5\nf 0 0 0 0 0.5\ng -2 1 1 1 3\n",
                  NULL),
        "a/milliseconds b/nanoseconds c/bytes d/seconds e/seconds period=1 of e/seconds\n"
        "(f) 1500 100 512 15 1\n(g) -2000 1000000 1024 60 3");
}

TEST(other_fractions_put_their_scale_in_the_unit)
{
    const char *text = "a/count b/nanoseconds c/kilobytes d/seconds\n"
                       "f 2.5 0.25 0.1 900000000000000000.5\n";
    assert_written(read_text(text, NULL),
                   "a/count*1e-1 b/nanoseconds*1e-2 c/kilobytes*1e-1 d/seconds*1e-1 "
                   "period=1 of d/seconds*1e-1\n"
                   "(f) 25 25 1 9000000000000000005");
    assert_survives_pprof(read_text(text, NULL), EXPORT_WITH(.headers = true));
}

TEST(the_default_type_follows_the_weights)
{
#define TYPES "1{1:1} 1{1:2} 2{2{1 2}} 6'' 6'a' 6'b' 6'gone' "
    assert_written(read_notation(TYPES, NULL), "a b period=1 of b\n 1 2");
    assert_written(read_notation(TYPES "14:3", NULL), "a b default=gone period=1 of b\n 1 2");
    assert_written(read_notation(TYPES, READ_WITH(.sample_type = "a")),
                   "a b default=a period=1 of a\n 1 2");
    assert_written(read_notation(TYPES "14:1", READ_WITH(.sample_type = "b")),
                   "a b default=b period=1 of b\n 1 2");
    assert_written(
        read_notation("1{1:1} 1{1:1} 2{2{1 2}} 6'' 6'a' 14:1", READ_WITH(.sample_type = "1")),
        "a a period=1 of a\n 1 2");
}

TEST(a_baseline_is_another_sample_type)
{
    assert_written(read_text("a;b 1 2\n", NULL),
                   "before/samples samples/count period=1 of samples/count\n(a)(b) 1 2");
}

static void add_repaired(rk_profile *profile, struct join join, labels_id labels)
{
    frame_id frames[] = {symbols_add_named(&profile->symbols, SPAN("a")) | FRAME_GUESSED,
                         symbols_add_named(&profile->symbols, SPAN("b"))};
    struct sample sample = {.stack = stacks_add(&profile->stacks, EMPTY_STACK, frames, 2)};
    sample.labels = labels;
    sample.join = profile_add_join(profile, join);
    profile_add_value(profile, profile_add_sample(profile, sample), 0, WHOLE(2));
}

TEST(repaired_samples_say_so_in_labels)
{
    rk_profile *profile = read_text("a;b 1\n", NULL);
    struct label old = {.key = symbols_add_string(&profile->symbols, SPAN("rekindle.repaired")),
                        .text = symbols_add_string(&profile->symbols, SPAN("unplaced"))};
    add_repaired(profile, (struct join){.overlap = 3, .confidence = 80},
                 profile_add_labels(profile, &old, 1));
    add_repaired(profile, (struct join){0}, 0);
    assert_written(profile,
                   "samples/count period=1 of samples/count\n(a)(b) 1\n"
                   "(a)(b) 2 rekindle.confidence#80 percent rekindle.join=2 0 3 80 0 0,1,1 "
                   "rekindle.repaired=joined\n"
                   "(a)(b) 2 rekindle.confidence percent rekindle.join=2 0 0 0 0 0,1,1 "
                   "rekindle.repaired=unplaced");
}

TEST(guesses_read_back_as_guesses)
{
    rk_profile *profile = read_text("a;b 1\n", NULL);
    string_id marker = symbols_add_string(&profile->symbols, SPAN("lost root"));
    add_repaired(profile, (struct join){marker, 3, 80, EVIDENCE_ADDRESSES}, 0);
    struct buffer file = exported(profile, EXPORT_WITH(.format = RK_EXPORT_PPROF));
    rk_profile *back = read_bytes(buffer_span(&file), NULL);

    unsigned flags[2];
    rk_stack stack = rk_sample_stack(back, 1);
    rk_stack_frame(back, stack, NULL, NULL, NULL, &flags[1]);
    rk_stack_frame(back, rk_stack_callers(back, stack), NULL, NULL, NULL, &flags[0]);
    assert_int_equal(flags[0], RK_FRAME_GUESSED);
    assert_int_equal(flags[1], 0);
    struct join join = profile_join(back, back->samples.at[1].join);
    assert_string_equal(profile_string(back, join.marker).at, "lost root");
    assert_true(join.overlap == 3 && join.confidence == 80 && join.evidence == EVIDENCE_ADDRESSES);
    assert_true(rk_sample_confidence(back, 0) < 0);
    rk_profile_free(back);
    rk_profile_free(profile);
    buffer_free(&file);
}

TEST(guesses_that_no_longer_fit_their_stack_get_a_note)
{
    rk_profile *profile =
        read_notation("1{1:1} 4{1:1} 2{1:1 2:1 3{1:2 2:3} 3{1:4 2:5}} 6'' 6'n' "
                      "6'rekindle.repaired' 6'joined' 6'rekindle.join' 6'2 0 3 80 0 0,1,1'",
                      NULL);
    assert_noted(profile, "does not say which of their frames are guesses");
    rk_profile_free(profile);
}

TEST(threads_merge_and_the_length_is_kept)
{
    const char *text =
        "app 1/1 1.0: 5 cycles:\n\t10 f (/a)\n\napp 1/2 3.0: 7 cycles:\n\t10 f (/a)\n\n";
    Pprof__Profile *message = written(read_text(text, READ_WITH(.keep_threads = true)));
    assert_int_equal(message->n_samples, 1);
    assert_int_equal(message->samples[0]->values[1], 12);
    assert_int_equal(message->duration_nanos, 2000000000);
    pprof__profile__free_unpacked(message, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(functions_and_locations_are_shared),
        cmocka_unit_test(inlined_frames_join_their_callers_location),
        cmocka_unit_test(modules_become_mappings),
        cmocka_unit_test(made_up_names_are_unsymbolized_again),
        cmocka_unit_test(equal_samples_merge_and_dropped_frames_stay_out),
        cmocka_unit_test(fractions_move_to_a_finer_unit),
        cmocka_unit_test(other_fractions_put_their_scale_in_the_unit),
        cmocka_unit_test(the_default_type_follows_the_weights),
        cmocka_unit_test(a_baseline_is_another_sample_type),
        cmocka_unit_test(repaired_samples_say_so_in_labels),
        cmocka_unit_test(guesses_read_back_as_guesses),
        cmocka_unit_test(guesses_that_no_longer_fit_their_stack_get_a_note),
        cmocka_unit_test(threads_merge_and_the_length_is_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
