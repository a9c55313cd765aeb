$(BUILD)/obj/self_test.o: server/worker/self_test.json tools/embed | $(AFTER_SETUP)
	$(call embed,tp_self_test_files,server/worker,$<)

$(BUILD)/tidepoold: $(call objects,server/*.c server/*/*.c) $(BUILD)/obj/self_test.o $(LIBRARY)
	$(link)

DAEMON_UNIT_TESTS = $(addprefix $(BUILD)/tests/unit/test_,queue message confine)

$(DAEMON_UNIT_TESTS): $(BUILD)/%: $(BUILD)/obj/%.o $(call objects,server/pool/queue.c \
		server/worker/message.c server/worker/confine.c server/folder.c) $(LIBRARY)
	$(call link,-lcmocka)

.PHONY: fleet soak

fleet: all ## Run three daemons behind HAProxy on this machine
	deploy/fleet local --tidepoold $(BUILD)/tidepoold

SOAK_REQUESTS ?= 10000

soak: all ## Send 10,000 mixed requests, and check that memory and descriptors stay flat
	TIDEPOOL_BUILD=$(BUILD) $(PYTHON) -m tests.soak $(SOAK_REQUESTS)
