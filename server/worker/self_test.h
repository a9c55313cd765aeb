/* A driver can accept every call and still draw nothing, so a worker proves its device first. */
#pragma once

#include "renderer/renderer.h"

/* Renders a tiny known scene. Fails with TP_FAULT_NO_DEVICE unless the picture is right. */
bool tp_self_test(struct tp_renderer *renderer, struct tp_error *error);
