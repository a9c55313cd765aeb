# `make` builds, and never installs anything. `make help` lists the other targets.

BUILD ?= build
CFLAGS ?= -O2 -g
PYTHON ?= /usr/bin/python3
MAKEFLAGS += --no-print-directory $(if $(filter 0,$(MAKELEVEL)),--jobs=$(shell nproc))

WARNINGS = -Werror -Wall -Wextra -Wshadow -Wconversion -Wdouble-promotion -Wformat=2 \
	-Wstrict-prototypes -Wmissing-prototypes -Wvla -Wundef -Wwrite-strings -Wno-unused-parameter
WARNINGS += -Wno-missing-field-initializers
# Fused multiply-adds would make geometry depend on the compiler and the processor.
PROJECT_FLAGS = -std=gnu11 -D_GNU_SOURCE -I. -pthread -ffp-contract=off -fno-math-errno \
	-ftree-vectorize $(SONAMES)
# Of the libraries that are loaded on demand. They are looked up once, and not before `setup`.
SONAMES = $(eval SONAMES := -DTP_CURL=$(call soname,curl) \
	-DTP_ASSIMP=$(call soname,assimp))$(SONAMES)
soname = $(shell objdump -p "$$($(CC) -print-file-name=lib$(1).so)" | sed -n 's/ *SONAME *//p')
LIBRARIES = -Wl,--as-needed -lmicrohttpd -lEGL -lgbm -lpng -ljpeg -lisal -lz \
	-lcjson -lexif -lwebp -lstb -lmeshoptimizer -ldraco -lstdc++ -lnettle -lm -pthread

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard $(1)))
SHADERS = $(sort $(wildcard shaders/*.* shaders/*/*))
LIBRARY = $(BUILD)/libtidepool.a
UNIT_TESTS = $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))

.PHONY: print-flags print-libraries all help setup demo test lint unit e2e check bench docs format clean
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/tidepoold $(BUILD)/tidepool ## Build the daemon and the CLI

help: ## List the targets
	@sed -n 's/^\([a-z0-9]*\):.*## \(.*\)/\1\t\2/p' $(filter-out %.d,$(MAKEFILE_LIST))

# `make setup demo` has no use for linters, a browser and phones' compilers.
BUILD_GOALS = $(filter all demo install deb,$(MAKECMDGOALS))
BUILD_ONLY = $(if $(filter-out setup $(BUILD_GOALS),$(MAKECMDGOALS)),,$(BUILD_GOALS))

setup: ## Install the Debian packages that the other targets given need, or else all of them
	deploy/setup $(if $(BUILD_ONLY),--build)
	$(if $(BUILD_ONLY),,deploy/compilers/install)

# In `make setup test`, nothing may start before the packages are there.
AFTER_SETUP = $(filter setup,$(MAKECMDGOALS))

$(BUILD)/obj/%.o: %.c | $(AFTER_SETUP)
	@mkdir -p $(@D)
	@echo "cc $<"
	@$(CC) $(PROJECT_FLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

# Draco has only a C++ interface. Its objects are not sanitized, and the programs are linked as C.
$(BUILD)/obj/%.o: %.cpp | $(AFTER_SETUP)
	@mkdir -p $(@D)
	@echo "c++ $<"
	@$(CC) -std=c++17 -I. -Werror -Wall -Wextra $(CPPFLAGS) $(CFLAGS) -fno-sanitize=all \
		-MMD -MP -c $< -o $@

# The folders are prerequisites so that removing a shader is noticed too.
$(BUILD)/obj/shaders.o: $(SHADERS) $(sort $(dir $(SHADERS))) tools/embed | $(AFTER_SETUP)
	@mkdir -p $(@D)
	@echo "embed shaders"
	@tools/embed tp_built_in_shaders $(SHADERS) > $(@:.o=.c)
	@$(CC) $(PROJECT_FLAGS) $(CFLAGS) -c $(@:.o=.c) -o $@

$(LIBRARY): $(call objects,common/*.c common/*/*.c renderer/*.c renderer/*/*.c renderer/*/*/*.c \
		renderer/*/*/*/*.c) $(BUILD)/obj/renderer/assets/gltf/draco.o $(BUILD)/obj/shaders.o
	@rm -f $@
	@$(AR) rcs $@ $^

define link
	@mkdir -p $(@D)
	@echo "link $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) $(filter-out %.a,$^) $(filter %.a,$^) $(LIBRARIES) $(1) -o $@
endef

include $(sort $(wildcard make/*.mk))

$(BUILD)/reference: $(call objects,tools/reference.c) $(LIBRARY)
	$(link)

$(BUILD)/tests/unit/%: $(BUILD)/obj/tests/unit/%.o $(call objects,tests/unit/support.c) $(LIBRARY)
	$(call link,-lcmocka)

demo: all ## Render a gallery scene, and print its pass timings
	@$(BUILD)/tidepool render scenes/landfall.json -o $(BUILD)/landfall.png --warmup 1

test: all $(UNIT_TESTS) $(BUILD)/reference ## Run the linters, all tests and the golden check
	@$(MAKE) unit
	@$(MAKE) check
	@$(MAKE) lint e2e

lint: $(BUILD)/reference ## Run the linters
	nice tools/lint
	$(BUILD)/reference | diff -u docs/reference.md - || { echo 'Run `make docs`.'; exit 1; }

print-flags:
	@echo $(PROJECT_FLAGS)

print-libraries:
	@echo $(LIBRARIES)

unit: $(UNIT_TESTS) ## Run the unit tests
	@set -e; for test in $^; do $$test; done

e2e: all ## Run the end-to-end tests
	TIDEPOOL_BUILD=$(BUILD) $(PYTHON) -m pytest -n $(shell nproc)

# The renderer changes here under one version number, and may outdate the goldens' digests.
check: all ## Compare the scenes with their goldens
	$(BUILD)/tidepool check --digests --out $(BUILD)/check

bench: all ## Measure the speed targets
	TIDEPOOL_BUILD=$(BUILD) $(PYTHON) -m tests.bench $(BENCH)

docs: all $(BUILD)/reference ## Write the field reference and render the docs' pictures
	$(BUILD)/reference > docs/reference.md
	tools/render-pictures $(BUILD)/tidepool

format: ## Format the C source
	find common renderer server harness tests tools -regex '.*\.\([ch]\|cpp\)' -exec clang-format -i {} +

clean: ## Remove what was built
	rm -rf $(BUILD)

-include $(wildcard $(addprefix $(BUILD)/obj/,*/*.d */*/*.d */*/*/*.d */*/*/*/*.d))
