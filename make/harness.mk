# Each file in harness/commands defines tp_NAME_command. The folder is a prerequisite so that
# adding or removing a command is noticed.
COMMANDS = $(sort $(basename $(notdir $(wildcard harness/commands/*.c))))

$(BUILD)/obj/commands.o: harness/commands harness/command.h | $(AFTER_SETUP)
	@mkdir -p $(@D)
	@{ echo '#include "harness/command.h"'; \
	   printf 'extern const struct tp_command tp_%s_command;\n' $(COMMANDS); \
	   echo 'const struct tp_command *const tp_commands[] = {'; \
	   printf '&tp_%s_command,\n' $(COMMANDS); \
	   echo 'NULL};'; } > $(@:.o=.c)
	@$(CC) $(PROJECT_FLAGS) $(CFLAGS) -c $(@:.o=.c) -o $@

$(BUILD)/obj/starter.o: $(sort $(wildcard harness/starter/* deploy/ci/*)) | $(AFTER_SETUP)
	@mkdir -p $(@D)
	@tools/embed tp_starter_files $^ > $(@:.o=.c)
	@$(CC) $(PROJECT_FLAGS) $(CFLAGS) -c $(@:.o=.c) -o $@

$(BUILD)/obj/stage.o: harness/gate/stage.json | $(AFTER_SETUP)
	@mkdir -p $(@D)
	@tools/embed tp_built_in_stage $^ > $(@:.o=.c)
	@$(CC) $(PROJECT_FLAGS) $(CFLAGS) -c $(@:.o=.c) -o $@

$(BUILD)/obj/doctor.o: $(sort $(wildcard harness/doctor/scenes/*)) | $(AFTER_SETUP)
	@mkdir -p $(@D)
	@tools/embed tp_doctor_scenes $^ > $(@:.o=.c)
	@$(CC) $(PROJECT_FLAGS) $(CFLAGS) -c $(@:.o=.c) -o $@

# Other makefiles add their generated objects with `$(BUILD)/tidepool: OBJECT`.
$(BUILD)/tidepool: $(call objects,harness/*.c harness/*/*.c) $(BUILD)/obj/commands.o \
		$(BUILD)/obj/starter.o $(BUILD)/obj/stage.o $(BUILD)/obj/doctor.o $(LIBRARY)
	$(link)

.PHONY: mutants drivers

mutants: all ## Apply small changes one at a time, and count those that --base catches; GOLDENS=1 uses goldens
	TIDEPOOL_BUILD=$(BUILD) $(PYTHON) -m tests.gate.mutate $(ONLY) $(if $(GOLDENS),--goldens)

drivers: all ## Check the unchanged suite on other drivers; MESA=PREFIX adds another Mesa
	TIDEPOOL_BUILD=$(BUILD) $(PYTHON) -m tests.gate.drivers $(ONLY) $(if $(MESA),--mesa $(MESA))
