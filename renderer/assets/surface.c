#include "renderer/assets/surface.h"

const char *const tp_map_names[TP_MAP_KINDS] = {
    [TP_MAP_COLOR] = "color",
    [TP_MAP_EMISSION] = "emission",
    [TP_MAP_NORMAL] = "normal",
    [TP_MAP_METAL_ROUGH] = "metal_rough",
    [TP_MAP_OCCLUSION] = "occlusion",
    [TP_MAP_SPECULAR_GLOSS] = "specular_gloss",
    [TP_MAP_SPECULAR] = "specular",
    [TP_MAP_SPECULAR_COLOR] = "specular_color",
    [TP_MAP_TRANSMISSION] = "transmission",
    [TP_MAP_THICKNESS] = "thickness",
    [TP_MAP_CLEARCOAT] = "clearcoat",
    [TP_MAP_CLEARCOAT_ROUGHNESS] = "clearcoat_roughness",
    [TP_MAP_CLEARCOAT_NORMAL] = "clearcoat_normal",
    [TP_MAP_SHEEN_COLOR] = "sheen_color",
    [TP_MAP_SHEEN_ROUGHNESS] = "sheen_roughness",
};
