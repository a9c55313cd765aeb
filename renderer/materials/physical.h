/* The inputs of pbr.glsl, and of a model's maps beyond its colour. */
#pragma once

#include "renderer/materials/material.h"

/* Adds the surface's maps, which are only those that its shading reads. */
void tp_draw_maps(struct tp_draw *draw, const struct tp_surface *surface, const mat4s *matrix);
void tp_draw_physical(struct tp_draw *draw, const struct tp_surface *surface, const mat4s *matrix);

static inline bool tp_surface_transmits(const struct tp_surface *surface)
{
    return surface->shading == TP_SHADING_PBR && surface->physical.transmission > 0;
}

static inline bool tp_surface_needs_tangents(const struct tp_surface *surface)
{
    return tp_surface_map(surface, TP_MAP_NORMAL) ||
           tp_surface_map(surface, TP_MAP_CLEARCOAT_NORMAL);
}
