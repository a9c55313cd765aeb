#include "harness/lab/conditions.h"

#include <math.h>
#include <string.h>

#include "common/json.h"

struct tp_named_numbers tp_named_numbers_parse(const cJSON *object)
{
    struct tp_named_numbers numbers = {0};
    const cJSON *member = NULL;
    cJSON_ArrayForEach (member, object) {
        if (member->string && cJSON_IsNumber(member))
            TP_PUSH(numbers,
                    (struct tp_named_number){tp_format("%s", member->string), member->valuedouble});
    }
    return numbers;
}

cJSON *tp_named_numbers_to_json(const struct tp_named_numbers *numbers)
{
    cJSON *object = cJSON_CreateObject();
    TP_EACH (number, *numbers)
        cJSON_AddNumberToObject(object, number->name, number->value);
    return object;
}

static struct tp_named_number *find_named(const struct tp_named_numbers *numbers, const char *name)
{
    TP_EACH (number, *numbers) {
        if (strcmp(number->name, name) == 0)
            return number;
    }
    return NULL;
}

double tp_named_numbers_find(const struct tp_named_numbers *numbers, const char *name)
{
    const struct tp_named_number *number = find_named(numbers, name);
    return number ? number->value : nan("");
}

void tp_named_numbers_set(struct tp_named_numbers *numbers, const char *name, double value)
{
    struct tp_named_number *number = find_named(numbers, name);
    if (number)
        number->value = value;
    else
        TP_PUSH(*numbers, (struct tp_named_number){tp_format("%s", name), value});
}

void tp_named_numbers_finish(struct tp_named_numbers *numbers)
{
    TP_EACH (number, *numbers)
        free(number->name);
    free(numbers->items);
    *numbers = (struct tp_named_numbers){0};
}

cJSON *tp_timed_device_to_json(const struct tp_timed_device *device)
{
    cJSON *json = cJSON_CreateObject();
    tp_json_add_text(json, "id", device->id);
    tp_json_add_known_text(json, "renderer", device->renderer);
    tp_json_add_known_text(json, "vendor", device->vendor);
    tp_json_add_known_text(json, "version", device->version);
    if (device->renderer[0])
        cJSON_AddBoolToObject(json, "software", device->software);
    tp_json_add_known_text(json, "arithmetic", device->arithmetic);
    return json;
}

struct tp_conditions tp_conditions_parse(const cJSON *json)
{
    const cJSON *device = tp_json_member(json, "device");
    return (struct tp_conditions){
        .tier = tp_json_copy_text(json, "tier"),
        .device.id = tp_json_copy_text(device, "id"),
        .device.renderer = tp_json_copy_text(device, "renderer"),
        .device.vendor = tp_json_copy_text(device, "vendor"),
        .device.version = tp_json_copy_text(device, "version"),
        .device.arithmetic = tp_json_copy_text(device, "arithmetic"),
        .device.software = tp_json_flag(device, "software"),
        .machine = tp_json_copy_text(json, "machine"),
        .clock = tp_json_copy_text(json, "clock"),
    };
}

struct tp_conditions tp_conditions_planned(const char *tier, const char *device)
{
    struct tp_conditions conditions = tp_conditions_parse(NULL);
    free(conditions.tier);
    free(conditions.device.id);
    conditions.tier = tp_format("%s", tier);
    conditions.device.id = tp_format("%s", device);
    return conditions;
}

void tp_conditions_write(const struct tp_conditions *conditions, cJSON *json)
{
    tp_json_add_text(json, "tier", conditions->tier);
    cJSON_AddItemToObject(json, "device", tp_timed_device_to_json(&conditions->device));
    tp_json_add_known_text(json, "machine", conditions->machine);
    tp_json_add_known_text(json, "clock", conditions->clock);
}

bool tp_same_machine(const struct tp_conditions *first, const struct tp_conditions *second)
{
    return strcmp(first->machine, second->machine) == 0 &&
           strcmp(first->device.id, second->device.id) == 0 &&
           strcmp(first->device.renderer, second->device.renderer) == 0 &&
           strcmp(first->device.version, second->device.version) == 0 &&
           strcmp(first->device.arithmetic, second->device.arithmetic) == 0;
}

void tp_conditions_finish(struct tp_conditions *conditions)
{
    free(conditions->tier);
    free(conditions->device.id);
    free(conditions->device.renderer);
    free(conditions->device.vendor);
    free(conditions->device.version);
    free(conditions->device.arithmetic);
    free(conditions->machine);
    free(conditions->clock);
    *conditions = (struct tp_conditions){0};
}

struct tp_host_state tp_host_state_parse(const cJSON *host)
{
    return (struct tp_host_state){
        .cores = tp_json_number_or_nan(host, "cores"),
        .load = tp_json_number_or_nan(host, "load"),
        .temperatures_c = tp_named_numbers_parse(tp_json_member(host, "temperatures_c")),
        .clocks_mhz = tp_named_numbers_parse(tp_json_member(host, "clocks_mhz")),
    };
}

cJSON *tp_host_state_to_json(const struct tp_host_state *host)
{
    cJSON *json = cJSON_CreateObject();
    tp_json_add_known_number(json, "cores", host->cores);
    tp_json_add_known_number(json, "load", host->load);
    if (host->temperatures_c.count)
        tp_json_set(json, "temperatures_c", tp_named_numbers_to_json(&host->temperatures_c));
    if (host->clocks_mhz.count)
        tp_json_set(json, "clocks_mhz", tp_named_numbers_to_json(&host->clocks_mhz));
    return json;
}

double tp_host_temperature(const struct tp_host_state *host)
{
    double hottest = NAN;
    TP_EACH (sensor, host->temperatures_c)
        hottest = fmax(hottest, sensor->value);
    return hottest;
}

void tp_host_state_finish(struct tp_host_state *host)
{
    tp_named_numbers_finish(&host->temperatures_c);
    tp_named_numbers_finish(&host->clocks_mhz);
}
