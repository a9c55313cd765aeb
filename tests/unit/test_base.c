#include "common/cache.h"
#include "common/file.h"
#include "common/json.h"
#include "common/options.h"
#include "tests/unit/support.h"

static void a_digest_matches_the_published_vector_and_reads_back_in_any_case(void **state)
{
    struct tp_digest digest = tp_digest_of(tp_test_bytes("abc"));
    assert_string_equal(tp_digest_format(&digest).hex,
                        "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    struct tp_digest read;
    assert_true(
        tp_digest_parse("BA7816BF8F01CFEA414140DE5DAE2223B00361A396177A9CB410FF61F20015AD", &read));
    assert_true(tp_digest_equal(&digest, &read));
    assert_false(tp_digest_parse("ba78", &read));
}

static void mark_destroyed(void *flag)
{
    *(bool *)flag = true;
}

static void the_cache_evicts_the_oldest_but_nothing_in_use(void **state)
{
    struct tp_cache *cache = tp_cache_create(250000);
    bool destroyed[3] = {0};
    struct tp_digest keys[3];
    for (int i = 0; i < 3; i++) {
        keys[i] = tp_digest_derive("test", &i, sizeof(i));
        tp_cache_add(cache, &keys[i],
                     (struct tp_cache_item){&destroyed[i], 100000, mark_destroyed});
    }
    tp_cache_trim(cache);
    assert_memory_equal(destroyed, ((bool[]){false, false, false}), sizeof(destroyed));
    assert_ptr_equal(tp_cache_find(cache, &keys[0]), &destroyed[0]);
    tp_cache_trim(cache);
    assert_memory_equal(destroyed, ((bool[]){false, true, false}), sizeof(destroyed));
    assert_null(tp_cache_find(cache, &keys[1]));
    tp_cache_destroy(cache);
    assert_true(destroyed[0] && destroyed[2]);
}

static void small_items_outlast_large_ones_but_not_for_ever(void **state)
{
    struct tp_cache *cache = tp_cache_create(1000000);
    bool destroyed[41] = {0};
    /* One small item, and then frames that each leave a large one, of which two fit. */
    for (int i = 0; i < 41; i++) {
        struct tp_digest key = tp_digest_derive("test", &i, sizeof(i));
        size_t bytes = i ? 400000 : 1000;
        tp_cache_add(cache, &key, (struct tp_cache_item){&destroyed[i], bytes, mark_destroyed});
        tp_cache_trim(cache);
        assert_int_equal(destroyed[0], i > 32);
        assert_true(i < 3 || (destroyed[i - 2] && !destroyed[i - 1]));
    }
    tp_cache_destroy(cache);
}

static void bad_json_is_placed_by_line_and_column_with_its_cause(void **state)
{
    static const struct {
        const char *text;
        int line;
        int column;
        const char *cause;
    } cases[] = {
        {"{\r\n \"a\": 1,\r\n}", 2, 8, "trailing comma"},
        {"{\r// note\r}", 2, 1, "no comments"},
        {"{\"\u00e9\u00e9\": 'x'}", 1, 8, "double quotes"},
        {"{\"a\": \"C:\\models\"}", 1, 10, "backslash"},
        {"{\"a\": \"\\u0000\"}", 1, 8, "NUL"},
        {"{\"a\": \"caf\xe9\"}", 1, 11, "UTF-8"},
        {"{\"a\": \"open\n}", 1, 7, "closing quote"},
        {"[1, NaN]", 1, 5, "no NaN"},
        {"{}junk", 1, 3, "unexpected text"},
        {"", 1, 1, "ends too soon"},
    };
    for (size_t i = 0; i < TP_COUNT(cases); i++) {
        struct tp_error error;
        assert_null(tp_json_parse(tp_test_bytes(cases[i].text), &error));
        tp_assert_contains(error.detail, cases[i].cause);
        assert_int_equal(error.line, cases[i].line);
        assert_int_equal(error.column, cases[i].column);
    }
}

static void json_members_go_by_exact_key_after_a_byte_order_mark(void **state)
{
    struct tp_error error;
    cJSON *json = tp_json_parse(tp_test_bytes("\xef\xbb\xbf{\"Size\": 1, \"size\": 2}"), &error);
    assert_int_equal(tp_json_integer(json, "size"), 2);
    assert_string_equal(tp_json_text(json, "size"), "");
    tp_json_add_text(json, "name", "caf\xe9!");
    assert_string_equal(tp_json_text(json, "name"), "caf?!");
    cJSON_Delete(json);
}

static void an_error_survives_the_trip_as_a_problem(void **state)
{
    struct tp_error error;
    tp_error_set(&error, TP_FAULT_TOO_LARGE, "%d too many", 3);
    tp_error_prefix(&error, "ship.glb");
    tp_error_locate_key(&error, "a/b~");
    tp_error_locate(&error, "/assets");
    cJSON *problem = tp_error_to_problem(&error);
    assert_int_equal(tp_json_integer(problem, "status"), 413);
    struct tp_error received;
    tp_error_from_problem(&received, problem);
    assert_int_equal(received.fault, TP_FAULT_TOO_LARGE);
    assert_string_equal(received.detail, "ship.glb: 3 too many");
    assert_string_equal(received.pointer, "/assets/a~1b~0");
    cJSON_Delete(problem);
}

static void a_path_has_one_spelling(void **state)
{
    static const char *const cases[][2] = {
        {"./a//b/../c.png", "a/c.png"}, {"a\\b\\c", "a/b/c"}, {"../../a", "../../a"},
        {"a/../../b", "../b"},          {"/a/./b/", "/a/b"},  {".", ""},
    };
    for (size_t i = 0; i < TP_COUNT(cases); i++) {
        char *path = tp_path_normalize(cases[i][0]);
        assert_string_equal(path, cases[i][1]);
        free(path);
    }
}

static void only_a_near_name_is_suggested(void **state)
{
    struct tp_error error;
    tp_reject_name(&error, "field", "Psoition", TP_NAMES("rotation", "position"));
    tp_assert_contains(error.detail, "did you mean \"position\"");
    tp_reject_name(&error, "field", "wheels", TP_NAMES("rotation", "position"));
    assert_null(strstr(error.detail, "did you mean"));
}

static void an_abandoned_draft_leaves_the_old_file_and_nothing_else(void **state)
{
    struct tp_error error;
    char *path = tp_format("%s/deep/er/note.txt", (char *)*state);
    assert_true(tp_file_write(path, tp_test_bytes("old"), &error));
    struct tp_draft draft;
    assert_true(tp_draft_open(&draft, path, &error));
    assert_true(tp_draft_append(&draft, tp_test_bytes("new"), &error));
    char *hidden = tp_format("%s", draft.hidden_path);
    struct tp_strings listed = {0};
    assert_true(tp_folder_list(*state, TP_NAMES("txt"), &listed, &error));
    assert_int_equal(listed.count, 1);
    assert_string_equal(listed.items[0], "deep/er/note.txt");
    tp_draft_finish(&draft);

    struct tp_buffer contents = {0};
    assert_false(tp_file_read(hidden, &contents, &error));
    assert_true(tp_file_read(path, &contents, &error));
    assert_string_equal(contents.data, "old");
    tp_buffer_finish(&contents);
    tp_strings_finish(&listed);
    free(hidden);
    free(path);
}

static bool parse_width(const char *word, int *width, struct tp_error *error)
{
    static const struct tp_option options[] = {
        {"width", "N", "Pixels.", TP_OPTION_INTEGER, .min = 1, .max = 100}, {0}};
    char *words[] = {(char *)"program", (char *)word, NULL};
    struct tp_strings operands = {0};
    bool parsed =
        tp_options_parse(&(struct tp_command_line){2, words, options}, width, &operands, error);
    tp_strings_finish(&operands);
    return parsed;
}

static void options_are_checked_against_their_rows(void **state)
{
    struct tp_error error;
    int width = 0;
    assert_true(parse_width("--width=64.0", &width, &error));
    assert_int_equal(width, 64);
    assert_false(parse_width("--width=101", &width, &error));
    tp_assert_contains(error.detail, "100");
    assert_false(parse_width("--widht=1", &width, &error));
    tp_assert_contains(error.detail, "did you mean");
    assert_false(parse_width("--width", &width, &error));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_digest_matches_the_published_vector_and_reads_back_in_any_case),
        cmocka_unit_test(the_cache_evicts_the_oldest_but_nothing_in_use),
        cmocka_unit_test(small_items_outlast_large_ones_but_not_for_ever),
        cmocka_unit_test(bad_json_is_placed_by_line_and_column_with_its_cause),
        cmocka_unit_test(json_members_go_by_exact_key_after_a_byte_order_mark),
        cmocka_unit_test(an_error_survives_the_trip_as_a_problem),
        cmocka_unit_test(a_path_has_one_spelling),
        cmocka_unit_test(only_a_near_name_is_suggested),
        cmocka_unit_test_setup_teardown(an_abandoned_draft_leaves_the_old_file_and_nothing_else,
                                        tp_test_folder_create, tp_test_folder_destroy),
        cmocka_unit_test(options_are_checked_against_their_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
