#include "support.h"

#include "model/profile.h"

#define THREAD(name, state)                                                                        \
    "\"" name "\" #1 prio=5 tid=0x1 nid=0x2 runnable\n   java.lang.Thread.State: " state "\n"
#define AT(method) "\tat " method "(A.java:7)\n"

TEST(options_shape_the_names)
{
    const char *text = THREAD("pool-1-22", "RUNNABLE") AT("org.bakery.A$B.<init>") AT("Main.main");
    assert_reads_as(text, NULL, "pool-1;Main.main;org.bakery.A$B.<init> 1\n");
    assert_reads_as(text, READ_WITH(.reader_options = LIST("include-tid", "shorten-pkgs")),
                    "pool-1-22;Main.main;o.b.A$B.<init> 1\n");
    assert_reads_as(text, READ_WITH(.reader_options = LIST("no-include-tname")),
                    "Main.main;org.bakery.A$B.<init> 1\n");
}

TEST(idle_threads_are_hidden_and_counted)
{
    const char *text = "\"busy\" Id=1 RUNNABLE\n\tat A.a(A.java:1)\n\n"
                       "\"bare\" Id=2 RUNNABLE\n\n"
                       "\"parked\" tid=0x1 runnable\n   java.lang.Thread.State: WAITING (parking)\n"
                       "\tat A.b(A.java:2)\n\n"
                       "\"Signal Dispatcher\" Id=4 RUNNABLE\n\n"
                       "\"net\" Id=5 RUNNABLE\n\tat EPoll.wait(Native Method)\n\n"
                       "\"GC\" os_prio=0 tid=0x1 runnable\n";
    rk_profile *profile = read_text(text, NULL);
    assert_folded(profile, "bare 1\nbusy;A.a 1\n");
    assert_noted(profile, "hid 4 idle threads");
    assert_int_equal(profile->samples.at[0].context, 1);
    rk_profile_free(profile);
    assert_reads_as(
        text, READ_WITH(.keep_idle = true),
        "GC 1\nSignal Dispatcher 1\nbare 1\nbusy;A.a 1\nnet;EPoll.wait 1\nparked;A.b 1\n");
    assert_refused(THREAD("t", "BLOCKED") AT("A.a"), NULL, RK_ERROR_EMPTY, "--keep-idle");
}

TEST(every_style_of_header_is_read)
{
    assert_reads_as("\"five\" prio=10 tid=6000 nid=7 runnable [9f..9f]\n\tat A.a(A.java:1)\n\n"
                    "\"no\" prio=10 tid=6000 nid=7 in Object.wait() [9f]\n\tat A.a(A.java:1)\n\n"
                    "\"jmx\" id=3 in RUNNABLE (running in native)\n    at A.b(Native Method)\n\n"
                    "\"no\" Id=4 BLOCKED on A@1 owned by \"jmx\" Id=3\n\tat A.a(A.java:1)\n\n"
                    "\"v\"m;\" - Thread t@2\n   java.lang.Thread.State: RUNNABLE\n"
                    "\t- locked <0x1> (a A)\n\tat A.c(A.java:1)\n",
                    READ_WITH(.strict = true), "five;A.a 1\njmx;A.b 1\nv\"m:;A.c 1\n");
}

TEST(other_traces_are_not_threads)
{
    assert_reads_as("\"t\" Id=1 RUNNABLE\n\tat A.b(A.java:2)\n12:00 INFO a log line\n"
                    "\tat A.a(A.java:1)\n\n"
                    "java.lang.Error: x\n\tat B.b(B.java:1)\n\n"
                    "Found one Java-level deadlock:\n\"t\":\n\tat C.c(C.java:1)\n",
                    READ_WITH(.keep_idle = true, .strict = true), "t;A.a;A.b 1\n");
}

TEST(a_shortened_stack_is_marked_as_cut)
{
    rk_profile *profile = read_text("\"t\" Id=1 RUNNABLE\n" AT("A.a") "\t...\n", NULL);
    assert_folded(profile, "t;[truncated];A.a 1\n");
    assert_true(profile->samples.at[0].is_truncated);
    rk_profile_free(profile);
}

TEST(damaged_threads_are_reported)
{
    const rk_collapse_options *strict = READ_WITH(.strict = true);
    assert_refused(THREAD("t", "RUNNABLE") "\tat A.a(A.ja", strict, RK_ERROR_DATA,
                   "line 3: a frame is incomplete");
    assert_refused(THREAD("t", "RUNN"), strict, RK_ERROR_DATA, "state is unknown");
    assert_refused(THREAD("t", "RUNNABLE") "\n\"u\" #2 pr", strict, RK_ERROR_DATA,
                   "line 4: the last thread's header is incomplete");

    rk_profile *profile = read_text(
        THREAD("t", "RUNNABLE") AT("A.a") " java.lang.Thread.State: RUNNABLE\n" AT("B.b"), NULL);
    assert_folded(profile, "t;A.a 1\n");
    assert_noted(profile, "line 4: a state has no thread's header");
    rk_profile_free(profile);
}

TEST(a_virtual_thread_runs_on_top_of_its_carrier)
{
    assert_reads_as(
        "\"worker-1\" #23 [30] daemon prio=5 tid=0x1  [0x2]\n   Carrying virtual thread #22\n" AT(
            "Continuation.run") AT("Pool.run") "   Mounted virtual thread #22\n" AT("A.c") AT("A.b")
            AT("A.a"),
        READ_WITH(.format = "jstack"), "worker;Pool.run;Continuation.run;A.a;A.b;A.c 1\n");
}

TEST(the_waits_of_newer_jdks_are_idle_too)
{
    const char *text =
        THREAD("Notification Thread", "RUNNABLE") THREAD("Reference Handler", "RUNNABLE")
            AT("java.lang.ref.Reference.waitForReferencePendingList") THREAD("accepts", "RUNNABLE")
                AT("sun.nio.ch.Net.accept") THREAD("blocks", "RUNNABLE")
                    AT("SocketDispatcher.read0") AT("sun.nio.ch.NioSocketImpl.tryRead")
                        THREAD("polls", "RUNNABLE") AT("Net.poll")
                            AT("sun.nio.ch.NioSocketImpl.park") THREAD("copies", "RUNNABLE")
                                AT("SocketDispatcher.read0") AT("IOUtil.read");
    assert_reads_as(text, NULL, "copies;IOUtil.read;SocketDispatcher.read0 1\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(options_shape_the_names),
        cmocka_unit_test(idle_threads_are_hidden_and_counted),
        cmocka_unit_test(every_style_of_header_is_read),
        cmocka_unit_test(other_traces_are_not_threads),
        cmocka_unit_test(a_shortened_stack_is_marked_as_cut),
        cmocka_unit_test(damaged_threads_are_reported),
        cmocka_unit_test(a_virtual_thread_runs_on_top_of_its_carrier),
        cmocka_unit_test(the_waits_of_newer_jdks_are_idle_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
