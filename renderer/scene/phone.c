#include "renderer/scene/phone.h"

#include <string.h>

/* VideoCore IV's compiler doesn't count its loops, so it is asked for its listing too. */
/* clang-format off */
const struct tp_phone tp_phones[TP_PHONE_COUNT] = {
    {"mali-450", "Mali-450", .hottest = 512,
     "lima", "lima", {"LIMA_DEBUG=precompile,shaderdb"}, "Mali450"},
    {"mali-g52", "Mali-G52", .gles3 = true, .reports_cycles = true, .hottest = 32,
     "panfrost", "panfrost", {"PAN_GPU_ID=7212"}, "Mali-G52"},
    {"mali-g57", "Mali-G57", .gles3 = true, .reports_cycles = true, .hottest = 16,
     "panfrost", "panfrost", {"PAN_GPU_ID=9093"}, "Mali-G57"},
    {"adreno-306", "Adreno 306", .gles3 = true, .hottest = 1024,
     "freedreno", "msm", {"FD_GPU_ID=307", "FD_MESA_DEBUG=shaderdb"}, "FD307"},
    {"adreno-630", "Adreno 630", .gles3 = true, .hottest = 1024,
     "freedreno", "msm", {"FD_GPU_ID=630", "FD_MESA_DEBUG=shaderdb"}, "FD630"},
    {"videocore-4", "VideoCore IV", .reports_cycles = true, .hottest = 2048,
     "vc4", "vc4", {"VC4_DEBUG=shaderdb,nir"}, "VC4"},
    {"videocore-6", "VideoCore VI", .gles3 = true, .hottest = 1024,
     "v3d", "v3d", {"V3D_DEBUG=precompile,shaderdb"}, "V3D 4"},
};
/* clang-format on */

const struct tp_phone *tp_phone_find(const char *id, struct tp_error *error)
{
    const char *ids[TP_PHONE_COUNT + 1] = {0};
    for (size_t i = 0; i < TP_PHONE_COUNT; i++)
        ids[i] = tp_phones[i].id;
    int index = tp_name_index(ids, id);
    if (index < 0)
        tp_reject_name(error, "GPU", id, ids);
    return index < 0 ? NULL : &tp_phones[index];
}

bool tp_phone_list_has(const struct tp_phone_list *list, const struct tp_phone *phone)
{
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i] == phone)
            return true;
    }
    return false;
}

bool tp_phone_list_add(struct tp_phone_list *list, const char *id, struct tp_error *error)
{
    const struct tp_phone *phone = tp_phone_find(id, error);
    if (phone && !tp_phone_list_has(list, phone))
        list->items[list->count++] = phone;
    return phone;
}

bool tp_phone_list_parse(struct tp_phone_list *list, const char *text,
                         const struct tp_phone_list *own, struct tp_error *error)
{
    char *copy = tp_format("%s", text);
    bool parsed = true;
    for (char *rest = copy; parsed && rest;) {
        const char *word = strsep(&rest, ", ");
        bool all = strcasecmp(word, "all") == 0;
        bool of_tier = strcasecmp(word, "tier") == 0;
        for (size_t i = 0; i < TP_PHONE_COUNT; i++) {
            if (all || (of_tier && tp_phone_list_has(own, &tp_phones[i])))
                tp_phone_list_add(list, tp_phones[i].id, error);
        }
        if (tp_name_index(TP_NAMES("all", "tier", "none", ""), word) < 0)
            parsed = tp_phone_list_add(list, word, error);
    }
    free(copy);
    return parsed;
}
