/* An FBX file's objects, their properties and the links between them. */
#include <string.h>

#include "renderer/assets/fbx/fbx.h"

enum {
    PROPERTY_LABELS = 3 /* between its name and its values */
};

/* Text has "Type::name", and binary has the name, a NUL and more. */
static const char *read_name(struct tp_fbx *fbx, const struct tp_fbx_record *record)
{
    struct tp_bytes text = tp_fbx_value(*record, 1).text;
    char *name =
        tp_arena_adopt(&fbx->import->scratch,
                       tp_format("%.*s", (int)text.size, text.data ? (const char *)text.data : ""));
    const char *colons = record->word_size ? NULL : strstr(name, "::");
    return colons ? colons + 2 : name;
}

static int by_id(const void *a, const void *b)
{
    return TP_ORDER(((const struct tp_fbx_object *)a)->id, ((const struct tp_fbx_object *)b)->id);
}

struct tp_fbx_object *tp_fbx_find(struct tp_fbx *fbx, int64_t id)
{
    if (!id || !fbx->objects.count)
        return id ? NULL : &fbx->top;
    return bsearch(&(struct tp_fbx_object){id}, fbx->objects.items, fbx->objects.count,
                   sizeof(struct tp_fbx_object), by_id);
}

static void add_link(struct tp_fbx *fbx, struct tp_fbx_record connection)
{
    struct tp_fbx_object *child = tp_fbx_find(fbx, tp_fbx_value(connection, 1).integer);
    struct tp_fbx_object *parent = tp_fbx_find(fbx, tp_fbx_value(connection, 2).integer);
    struct tp_bytes property = tp_fbx_value(connection, 3).text;
    if (!child || !parent)
        return;
    TP_PUSH(parent->links, (struct tp_fbx_link){child, property});
    if (property.size && !child->driven) {
        child->driven = parent;
        child->driven_property = property;
    }
}

static struct tp_fbx_record find_defaults(struct tp_fbx_record root, const char *type)
{
    struct tp_fbx_record record;
    for (root = tp_fbx_child(root, "Definitions"); tp_fbx_take_child(&root, &record);) {
        if (tp_fbx_is(tp_fbx_value(record, 0).text, type))
            return tp_fbx_child(record, "PropertyTemplate");
    }
    return (struct tp_fbx_record){0};
}

void tp_fbx_init(struct tp_fbx *fbx, struct tp_import *import)
{
    *fbx = (struct tp_fbx){import, import->model, tp_fbx_root(import->file), .top.index = TP_NONE,
                           .default_material = TP_NONE};
    fbx->material_defaults = find_defaults(fbx->root, "Material");
    struct tp_fbx_record record;
    for (struct tp_fbx_record list = tp_fbx_child(fbx->root, "Objects");
         tp_fbx_take_child(&list, &record);) {
        int64_t id = tp_fbx_value(record, 0).integer;
        if (id)
            TP_PUSH(fbx->objects,
                    (struct tp_fbx_object){id, record, tp_fbx_value(record, 2).text,
                                           read_name(fbx, &record), .index = TP_NONE});
    }
    TP_SORT(fbx->objects, by_id);
    for (struct tp_fbx_record list = tp_fbx_child(fbx->root, "Connections");
         tp_fbx_take_child(&list, &record);)
        add_link(fbx, record);
}

void tp_fbx_finish(struct tp_fbx *fbx)
{
    TP_EACH (object, fbx->objects)
        free(object->links.items);
    free(fbx->objects.items);
    free(fbx->top.links.items);
    free(fbx->places.items);
    tp_name_table_finish(&fbx->embedded);
}

/* Leaves `property` with only its values. */
static bool find_property(struct tp_fbx_record owner, const char *name,
                          struct tp_fbx_record *property)
{
    struct tp_fbx_value value;
    for (owner = tp_fbx_child(owner, "Properties70"); tp_fbx_take_child(&owner, property);) {
        if (tp_fbx_take_value(property, &value) && tp_fbx_is(value.text, name)) {
            for (int i = 0; i < PROPERTY_LABELS; i++)
                tp_fbx_take_value(property, &value);
            return true;
        }
    }
    return false;
}

bool tp_fbx_property(struct tp_fbx_record owner, const char *name, float *numbers, int count)
{
    struct tp_fbx_record property;
    struct tp_fbx_value value;
    if (!find_property(owner, name, &property))
        return false;
    for (int i = 0; i < count && tp_fbx_take_value(&property, &value); i++) {
        if (fabs(value.number) <= (double)FLT_MAX)
            numbers[i] = (float)value.number;
    }
    return true;
}

float tp_fbx_number(struct tp_fbx_record owner, const char *name, float fallback)
{
    tp_fbx_property(owner, name, &fallback, 1);
    return fallback;
}

vec3s tp_fbx_vector(struct tp_fbx_record owner, const char *name, float fallback)
{
    vec3s vector = glms_vec3_broadcast(fallback);
    tp_fbx_property(owner, name, vector.raw, 3);
    return vector;
}

struct tp_fbx_value tp_fbx_raw_property(struct tp_fbx_record owner, const char *name)
{
    struct tp_fbx_record property;
    return find_property(owner, name, &property) ? tp_fbx_value(property, 0)
                                                 : (struct tp_fbx_value){0};
}

struct tp_fbx_object *tp_fbx_next(const struct tp_fbx_object *parent, const char *type,
                                  const char *kind, size_t *cursor)
{
    while (parent && *cursor < parent->links.count) {
        const struct tp_fbx_link *link = &parent->links.items[(*cursor)++];
        if (!link->property.size && tp_fbx_is(link->child->record.name, type) &&
            (!kind || tp_fbx_is(link->child->kind, kind)))
            return link->child;
    }
    return NULL;
}

struct tp_fbx_object *tp_fbx_first(const struct tp_fbx_object *parent, const char *type,
                                   const char *kind)
{
    return tp_fbx_next(parent, type, kind, &(size_t){0});
}

bool tp_import_fbx(struct tp_import *import, struct tp_error *error)
{
    struct tp_fbx fbx;
    tp_fbx_init(&fbx, import);
    bool read = tp_fbx_read_nodes(&fbx, error) && tp_fbx_read_meshes(&fbx, error) &&
                tp_fbx_read_clips(&fbx, error);
    tp_fbx_finish(&fbx);
    return read;
}
