#!/bin/sh
# Splits the wasm of a release build with the feature `split` into chunks (see src/ui/lazy.rs), and optimises each.
# Splitting must precede wasm-bindgen, where Trunk has no hook, so this replaces Trunk's output in DIRECTORY.
set -eu
site_directory=${1:?usage: split.sh DIRECTORY}
grep -q __wasm_split_placeholder__ "$site_directory"/page-*.js || exit 0

target_directory=$(cargo metadata --format-version 1 --no-deps | sed 's/.*"target_directory":"\([^"]*\)".*/\1/')
temp_directory=$target_directory/split
rm -rf "$temp_directory"
wasm-split-cli --out-name page "$target_directory/wasm32-unknown-unknown/release/page.wasm" "$temp_directory"

# The directory name includes the wasm's hash, so that a browser never mixes chunks of two builds.
name=$(basename "$site_directory"/page-*_bg.wasm _bg.wasm)
rm "$site_directory"/page-*.js "$site_directory/${name}_bg.wasm"
wasm-bindgen --target web --no-typescript --keep-lld-exports --no-demangle --out-dir "$site_directory/$name" "$temp_directory/page.wasm"
cp "$temp_directory"/__wasm_split.js "$temp_directory"/split_*.wasm "$temp_directory"/chunk_*.wasm "$site_directory/$name"

# Concatenate the style sheets, so that the wasm request does not queue behind them. Drop indentation and one-line comments.
sed -n 's|.*<link rel="stylesheet" href="\./\([^"]*\)".*|\1|p' "$site_directory/index.html" | while read -r sheet; do
    sed -e 's/^ *//' -e '\|^/\*.*\*/$|d' -e '/^$/d' "$site_directory/$sheet" && rm "$site_directory/$sheet"
done >"$temp_directory/page.css"
styles=page-$(cksum <"$temp_directory/page.css" | cut -d ' ' -f 1).css
mv "$temp_directory/page.css" "$site_directory/$styles"
sed -e "s|${name}_bg.wasm|$name/page_bg.wasm|" -e "s|page-[0-9a-f]*\.js|$name/page.js|" -e '/<link rel="stylesheet"/d' \
    -e "s|</title>|&<link rel=\"stylesheet\" href=\"./$styles\" />|" "$site_directory/index.html" >"$temp_directory/index.html"
mv "$temp_directory/index.html" "$site_directory"

# Disable single-caller inlining, so that browsers optimise hot loops separately. Sorting functions by name improves compression.
for file in "$site_directory/$name"/*.wasm; do
    wasm-opt "$file" -o "$file" -Oz --enable-simd --enable-bulk-memory --enable-nontrapping-float-to-int \
        --enable-sign-ext --enable-reference-types --enable-multivalue \
        --one-caller-inline-max-function-size=0 --reorder-functions-by-name --strip-debug --strip-producers 2>"$temp_directory/log" ||
        { cat "$temp_directory/log" >&2 && exit 1; }
done

# static/loader.js needs the wasm's size for its progress bar, and the files of the chunk `deferred` to preload them for a link.
byte_count=$(wc -c <"$site_directory/$name/page_bg.wasm" | tr -d ' ')
deferred_files=$(sed -n '/__wasm_split_load_deferred /,/]));/p' "$temp_directory/__wasm_split.js" | grep -oE 'split_deferred|chunk_[0-9]+' | sort -u | sed 's/$/.wasm/' | xargs)
sed "s|id=\"page-wasm\"|& data-byte-count=\"$byte_count\" data-deferred-files=\"$deferred_files\"|" "$site_directory/index.html" >"$temp_directory/index.html"
mv "$temp_directory/index.html" "$site_directory"
