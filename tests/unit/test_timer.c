/* The pass timer and the reset check, against a driver that misbehaves to order. */
#include "common/clock.h"
#include "renderer/gpu/timer.h"
#include "tests/unit/support.h"

#include <unistd.h>

static struct driver {
    double
        share; /* of the frame, that its two queries add up to; the second reads twice the first */
    double fenced_at_ms;
    double frame_ms;
    bool disjoint;
    GLenum reset;
    GLuint queries;
    GLuint deleted;
    int fences;
} driver;

static void finish(void)
{
    driver.fences++;
    usleep(20000);
    double now_ms = tp_clock_ms();
    driver.frame_ms = now_ms - driver.fenced_at_ms;
    driver.fenced_at_ms = now_ms;
}

static void get_integer(GLenum name, GLint *value)
{
    assert_int_equal(name, GL_GPU_DISJOINT_EXT);
    *value = driver.disjoint;
    driver.disjoint = false;
}

static void create_query(GLsizei count, GLuint *query)
{
    *query = ++driver.queries;
}

static void delete_query(GLsizei count, const GLuint *query)
{
    driver.deleted++;
}

static void begin_query(GLenum target, GLuint query)
{
    assert_int_equal(target, GL_TIME_ELAPSED_EXT);
}

static void end_query(GLenum target)
{
    assert_int_equal(target, GL_TIME_ELAPSED_EXT);
}

static void read_query(GLuint query, GLenum name, GLuint64 *value)
{
    *value = query * (GLuint64)(driver.frame_ms * 1e6 * driver.share / 3);
}

static GLenum reset_status(void)
{
    return driver.reset;
}

static GLenum no_error(void)
{
    return GL_NO_ERROR;
}

static int install_driver(void **state)
{
    driver = (struct driver){.share = 0.95};
    tp_gl = (struct tp_gl){
        .Finish = finish,
        .GetIntegerv = get_integer,
        .GetError = no_error,
        .GenQueries = create_query,
        .DeleteQueries = delete_query,
        .BeginQuery = begin_query,
        .EndQuery = end_query,
        .GetQueryObjectui64v = read_query,
        .GetGraphicsResetStatus = reset_status,
    };
    return 0;
}

struct timing {
    bool trusted;
    enum tp_clock clock;
    double ms[2];
};

static struct timing time_two_passes(int timer_bits, bool disjoint_meanwhile)
{
    struct tp_capabilities capabilities = {.timer_bits = timer_bits, .disjoint_flag = true};
    struct tp_timer timer;
    tp_timer_init(&timer, &capabilities, TP_CLOCK_GPU);
    for (int i = 0; i < 2; i++) {
        tp_timer_begin(&timer);
        driver.disjoint |= disjoint_meanwhile;
        tp_timer_end(&timer);
    }
    struct timing timing = {tp_timer_collect(&timer), timer.clock};
    for (int i = 0; i < 2; i++)
        timing.ms[i] = timer.spans.items[i].ms;
    tp_timer_finish(&timer);
    assert_int_equal(driver.deleted, driver.queries);
    return timing;
}

static void queries_time_each_pass_with_no_fence_between(void **state)
{
    struct timing timing = time_two_passes(64, false);
    assert_true(timing.trusted);
    assert_int_equal(timing.clock, TP_CLOCK_GPU);
    assert_true(timing.ms[0] > 6 && timing.ms[1] == 2 * timing.ms[0]);
    assert_int_equal(driver.fences, 2);
}

static void a_disjoint_event_spoils_the_frame(void **state)
{
    assert_false(time_two_passes(64, true).trusted);
}

static void a_disjoint_event_before_the_frame_does_not(void **state)
{
    driver.disjoint = true;
    assert_true(time_two_passes(64, false).trusted);
}

static void a_counter_of_zero_bits_gives_way_to_fences(void **state)
{
    struct timing timing = time_two_passes(0, false);
    assert_true(timing.trusted);
    assert_int_equal(timing.clock, TP_CLOCK_FENCED);
    assert_int_equal(driver.queries, 0);
    assert_true(timing.ms[0] >= 1 && timing.ms[1] >= 1);
}

static void a_counter_that_may_have_wrapped_is_not_believed(void **state)
{
    assert_false(time_two_passes(16, false).trusted);
}

static void passes_that_outlast_their_frame_are_not_believed(void **state)
{
    driver.share = 2;
    assert_false(time_two_passes(64, false).trusted);
}

static void passes_that_miss_half_of_their_frame_are_not_believed(void **state)
{
    driver.share = 0.5;
    assert_false(time_two_passes(64, false).trusted);
}

static void a_context_reset_fails_the_frame_and_retires_the_device(void **state)
{
    struct tp_gpu gpu = {.capabilities.reset_status = true};
    struct tp_error error;
    assert_true(tp_gpu_check(&gpu, &error));
    driver.reset = GL_GUILTY_CONTEXT_RESET_EXT;
    assert_false(tp_gpu_check(&gpu, &error));
    assert_true(gpu.lost);
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup(name, install_driver)
    const struct CMUnitTest tests[] = {
        TEST(queries_time_each_pass_with_no_fence_between),
        TEST(a_disjoint_event_spoils_the_frame),
        TEST(a_disjoint_event_before_the_frame_does_not),
        TEST(a_counter_of_zero_bits_gives_way_to_fences),
        TEST(a_counter_that_may_have_wrapped_is_not_believed),
        TEST(passes_that_outlast_their_frame_are_not_believed),
        TEST(passes_that_miss_half_of_their_frame_are_not_believed),
        TEST(a_context_reset_fails_the_frame_and_retires_the_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
