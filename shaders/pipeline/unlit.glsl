// A surface that shows its own colour.

#ifdef FRAGMENT_STAGE
void material_light(inout Surface surface)
{
    emit(surface);
}
#endif
