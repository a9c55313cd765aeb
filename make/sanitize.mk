# The same sources, built with AddressSanitizer and UndefinedBehaviorSanitizer in folders of their
# own. Unoptimised, since the build takes longer than the tests.
SANITIZERS = -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all \
	-fno-omit-frame-pointer
# Bad input of each kind, every effect at random, the daemon's queue and store, and the CLI's gate.
SANITIZE_TESTS ?= $(patsubst %,tests/e2e/test_%.py,random_scenes limits models gltf obj_and_fbx \
	scene_input access queueing store approve compare sweep_formats uniforms cost_gate)
FUZZERS ?= $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_SECONDS ?= 30

.PHONY: sanitize sanitized-tests fuzz

sanitize: ## Run the unit tests and the SANITIZE_TESTS under ASan and UBSan
	@$(MAKE) BUILD=$(BUILD)/sanitize CFLAGS='-O0 -g1 $(SANITIZERS)' sanitized-tests

# A worker's report would otherwise go unseen, in a daemon's log.
sanitized-tests: export ASAN_OPTIONS = log_path=$(abspath $(BUILD))/reports/asan
sanitized-tests: export UBSAN_OPTIONS = print_stacktrace=1
sanitized-tests: all $(UNIT_TESTS)
	@rm -rf $(BUILD)/reports && mkdir $(BUILD)/reports
	@status=0; $(MAKE) unit && \
		TIDEPOOL_BUILD=$(BUILD) $(PYTHON) -m pytest -n 2 $(SANITIZE_TESTS) || status=1; \
		! grep -rh '' $(BUILD)/reports && exit $$status

fuzz: ## Run each of the FUZZERS for FUZZ_SECONDS
	@$(MAKE) BUILD=$(BUILD)/fuzz CC=clang WARNINGS=-Werror \
		CFLAGS='-O1 -g $(SANITIZERS) -fsanitize=fuzzer-no-link' $(FUZZERS:%=fuzz-%)

# An archive, so that each fuzzer links only what it calls.
$(BUILD)/libprograms.a: $(call objects,harness/*/*.c harness/*.c server/worker/message.c) \
		$(BUILD)/obj/report_page.o $(BUILD)/obj/sweep_page.o $(BUILD)/obj/stage.o
	@rm -f $@
	@$(AR) qcs $@ $(filter-out %/main.o,$^)

$(BUILD)/fuzz_%: $(BUILD)/obj/tests/fuzz/fuzz_%.o $(BUILD)/libprograms.a $(LIBRARY)
	$(call link,-fsanitize=fuzzer)

$(BUILD)/fields.dict: docs/reference.md
	@sed -n 's/^| `\([a-z_]*\)`.*/"\\"\1\\":"/p' $< | sort -u > $@

fuzz-%: $(BUILD)/fuzz_% $(BUILD)/fields.dict
	@mkdir -p $(BUILD)/corpus/$*
	@$< -max_total_time=$(FUZZ_SECONDS) -timeout=20 -dict=$(BUILD)/fields.dict \
		-artifact_prefix=$(BUILD)/$*- $(BUILD)/corpus/$* tests/fuzz/seeds/$* 2> $(BUILD)/$*.log \
		|| { tail -n 60 $(BUILD)/$*.log; exit 1; }
	@echo "$*: $$(tail -n 1 $(BUILD)/$*.log)"
