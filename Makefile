# Each target first installs any missing tools: see scripts/tools.sh.
WITH := scripts/with-tools.sh
TRUNK_FLAGS := --release --locked --skip-version-check
PORT ?= 8080
MSE_LAB_CONFORMANCE ?= ../shared/conformance

.PHONY: run dist test conformance engines bench
.NOTPARALLEL:

# Serve an optimised build on localhost, in one wasm file, and rebuild it when a source changes.
run:
	@$(WITH) trunk -- trunk serve $(TRUNK_FLAGS) --cargo-profile serve --port $(PORT)

# Write dist/, which works from any path of any static host.
dist:
	@$(WITH) trunk wasm_split wasm_opt -- trunk build $(TRUNK_FLAGS) --features split

# Every check that needs nothing outside the checkout, fastest first.
test:
	@$(WITH) rust -- cargo fmt --check
	@$(WITH) shellcheck -- shellcheck --external-sources scripts/*.sh .ci/run
	@$(WITH) packages -- npm run --silent lint
	@$(WITH) packages -- npm run --silent types
	@$(WITH) rust -- cargo clippy --locked --all-targets -- -D warnings
	@$(WITH) rust -- cargo clippy --locked --target wasm32-unknown-unknown -- -D warnings
	@$(WITH) rust -- cargo test --locked
	@$(MAKE) --no-print-directory dist
	@$(WITH) chromium -- npm test --silent

# Reference data sets, read from the directory MSE_LAB_CONFORMANCE.
conformance:
	@MSE_LAB_CONFORMANCE="$(MSE_LAB_CONFORMANCE)" $(WITH) rust -- cargo test --locked --test 'conformance_*' -- --ignored

# The smoke test in Firefox and WebKitGTK, which must be installed, and a display for WebKit.
engines: dist
	@$(WITH) packages geckodriver -- npm run --silent engines

bench: dist
	@$(WITH) node -- npm ci --prefix bench
	@$(WITH) chromium scipy -- node bench/run.js
