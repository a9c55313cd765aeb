#include "common/json.h"
#include "renderer/scene/query.h"
#include "renderer/scene/schema.h"
#include "tests/unit/support.h"

enum {
    MOST_TABLES = 128
};

struct tables {
    const struct tp_table *seen[MOST_TABLES];
    size_t count;
};

static void check_rows(const struct tp_table *table, struct tables *tables)
{
    for (size_t i = 0; i < tables->count; i++) {
        if (tables->seen[i] == table)
            return;
        /* The schema and the reference know a table by its name. */
        assert_string_not_equal(tables->seen[i]->name, table->name);
    }
    assert_true(tables->count < MOST_TABLES);
    tables->seen[tables->count++] = table;
    for (const struct tp_field *field = table->fields; field->name; field++) {
        bool is_number = field->type >= TP_FIELD_INT && field->type <= TP_FIELD_VEC3;
        if (!strchr(field->help, '.') || (is_number && field->min == 0 && field->max == 0))
            fail_msg("%s.%s lacks its help or its range", table->name, field->name);
        for (const struct tp_field *earlier = table->fields; earlier < field; earlier++)
            assert_string_not_equal(earlier->name, field->name);
        if (field->table)
            check_rows(field->table, tables);
    }
}

static void every_row_has_help_a_range_and_a_default_that_parses(void **state)
{
    struct tables tables = {0};
    check_rows(&tp_scene_table, &tables);
    check_rows(&tp_query_table, &tables);
    cJSON *empty = cJSON_CreateObject();
    for (size_t i = 0; i < tables.count; i++) {
        struct tp_parser parser = {0};
        struct tp_error error;
        void *object = tp_arena_alloc(&parser.arena, 1, tables.seen[i]->size);
        if (!tp_parse(&parser, tables.seen[i], empty, object, &error))
            assert_int_equal(error.fault, TP_FAULT_INPUT); /* it has a required field */
        tp_parser_finish(&parser);
    }
    cJSON_Delete(empty);
}

static void the_schema_refers_to_tables_that_nest_in_themselves(void **state)
{
    cJSON *schema = tp_schema_create(&tp_scene_table);
    const cJSON *object = tp_json_member(tp_json_member(schema, "$defs"), "object");
    const cJSON *children = tp_json_member(tp_json_member(object, "properties"), "children");
    assert_string_equal(tp_json_text(tp_json_member(children, "items"), "$ref"), "#/$defs/object");
    assert_true(cJSON_IsFalse(tp_json_member(object, "additionalProperties")));
    cJSON_Delete(schema);
}

static void values_are_read_as_people_type_them(void **state)
{
    struct tp_test_world test;
    assert_true(tp_test_world_init(
        &test,
        "{\"size\": [64.0, 3.2e1], \"background\": \"#FF000080\","
        " \"objects\": [{\"shape\": \"Sphere\", \"scale\": 2, \"bob\": {}}, {}]}",
        0));
    const struct tp_object *objects = test.scene.objects.items;
    assert_memory_equal(test.scene.size, ((int[]){64, 32}), sizeof(test.scene.size));
    assert_float_equal(test.scene.background.a, 128 / 255.0F, 1e-6F);
    assert_int_equal(objects[0].shape, TP_SHAPE_SPHERE);
    tp_assert_near(objects[0].scale, 2, 2, 2);
    assert_true(objects[0].bob.enabled && objects[0].bob.period == 3);
    assert_true(objects[1].has_shape && !objects[1].bob.enabled);
    tp_test_world_finish(&test);
}

static void a_tier_takes_what_it_leaves_out_from_the_one_that_it_extends(void **state)
{
    struct tp_test_world test;
    assert_true(tp_test_world_init(
        &test, "{\"tiers\": [{\"name\": \"watch\", \"extends\": \"low\", \"map_size\": 64}]}", 0));
    const struct tp_tier *tier = tp_tiers_find(&test.scene.tiers, "watch", &test.error);
    assert_int_equal(tier->api, TP_API_GLES2);
    assert_int_equal(tier->map_size, 64);
    assert_null(tp_tiers_find(&test.scene.tiers, "wacth", &test.error));
    tp_assert_contains(test.error.detail, "did you mean \"watch\"");
    tp_test_world_finish(&test);
}

static void query_parameters_take_the_types_of_their_fields(void **state)
{
    struct tp_parser parser = {0};
    struct tp_query query;
    struct tp_error error;
    cJSON *json = cJSON_CreateObject();
    tp_query_add_parameter(json, "width", "64.0");
    tp_query_add_parameter(json, "device", "123");
    tp_query_add_parameter(json, "digests", "TRUE");
    assert_true(tp_query_parse(&parser, json, &query, &error));
    assert_int_equal(query.width, 64);
    assert_string_equal(query.device, "123");
    assert_true(query.digests && !query.has_time);

    tp_query_add_parameter(json, "time", "nan");
    assert_false(tp_query_parse(&parser, json, &query, &error));
    tp_assert_contains(error.detail, "query parameter time");
    assert_string_equal(error.pointer, "");
    cJSON_Delete(json);
    tp_parser_finish(&parser);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_row_has_help_a_range_and_a_default_that_parses),
        cmocka_unit_test(the_schema_refers_to_tables_that_nest_in_themselves),
        cmocka_unit_test(values_are_read_as_people_type_them),
        cmocka_unit_test(a_tier_takes_what_it_leaves_out_from_the_one_that_it_extends),
        cmocka_unit_test(query_parameters_take_the_types_of_their_fields),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
