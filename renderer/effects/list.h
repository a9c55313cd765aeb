/* The effects. Each is a folder here and one in shaders/, and defines tp_NAME_effect and
 * tp_NAME_fields. Their layers go on a surface in this order. */
TP_EFFECT(paint)
TP_EFFECT(water)
