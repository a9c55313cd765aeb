#include "renderer/assets/gltf/draco.h"

#include <draco/compression/decode.h>

struct tp_draco {
    std::unique_ptr<draco::PointCloud> points;
    const draco::Mesh *mesh; /* the same object, if it has faces */
};

tp_draco *tp_draco_create(const void *data, size_t size)
{
    try {
        draco::DecoderBuffer buffer;
        buffer.Init(static_cast<const char *>(data), size);
        auto decoded = draco::Decoder().DecodePointCloudFromBuffer(&buffer);
        if (!decoded.ok())
            return nullptr;
        std::unique_ptr<draco::PointCloud> points = std::move(decoded).value();
        const auto *mesh = dynamic_cast<const draco::Mesh *>(points.get());
        return new tp_draco{std::move(points), mesh};
    } catch (const std::exception &) {
        return nullptr;
    }
}

void tp_draco_destroy(tp_draco *draco)
{
    delete draco;
}

size_t tp_draco_vertex_count(const tp_draco *draco)
{
    return draco->points->num_points();
}

size_t tp_draco_index_count(const tp_draco *draco)
{
    return draco->mesh ? size_t{3} * draco->mesh->num_faces() : 0;
}

void tp_draco_read_indices(const tp_draco *draco, uint32_t *indices)
{
    for (draco::FaceIndex face(0); draco->mesh && face < draco->mesh->num_faces(); ++face) {
        for (const draco::PointIndex &corner : draco->mesh->face(face))
            *indices++ = corner.value();
    }
}

template <typename Component>
static bool convert(const draco::PointAttribute &attribute, size_t count, size_t components,
                    void *elements)
{
    auto *out = static_cast<Component *>(elements);
    for (draco::PointIndex point(0); point.value() < count; ++point, out += components) {
        draco::AttributeValueIndex value = attribute.mapped_index(point);
        if (value.value() >= attribute.size() ||
            !attribute.ConvertValue(value, static_cast<int8_t>(components), out))
            return false;
    }
    return true;
}

bool tp_draco_read(const tp_draco *draco, tp_draco_attribute wanted, void *elements)
{
    const unsigned first_type = 5120;
    static const decltype(&convert<float>) converters[] = {
        convert<int8_t>,  convert<uint8_t>,  convert<int16_t>, convert<uint16_t>,
        convert<int32_t>, convert<uint32_t>, convert<float>};
    const draco::PointAttribute *attribute = draco->points->GetAttributeByUniqueId(wanted.id);
    return attribute && converters[wanted.type - first_type](
                            *attribute, tp_draco_vertex_count(draco), wanted.components, elements);
}
