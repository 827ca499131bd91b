#!/bin/sh
# Sets a build directory's release id to the hash of its contents, and lists its files for the service worker.
# Trunk runs this after every build. Run it again after changing a built file by hand.
set -eu
cd "${1:?usage: stamp-release.sh DIRECTORY}"

compute_sha256() {
    if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -c 1-64
}

# Prints each path and hash as a JSON object member. Excludes dotfiles, which hosts often hide.
print_file_hashes() {
    find . -type f ! -path '*/.*' ! -path ./service-worker.js | LC_ALL=C sort | while read -r file; do
        printf '"%s": "%s", ' "${file#./}" "$(compute_sha256 <"$file")"
    done
}

# replace_in_file FILE PATTERN TEXT
replace_in_file() {
    grep -Eq "$2" "$1" || {
        echo "stamp-release: nothing in $1 matches $2" >&2
        exit 1
    }
    sed -E "s|$2|$3|" "$1" >"$1.new"
    mv "$1.new" "$1"
}

write_release_id() {
    replace_in_file index.html '<meta[^>]* name="?release[^>]*>' "<meta name=\"release\" content=\"$1\">"
    replace_in_file service-worker.js '^const RELEASE = .*' "const RELEASE = { id: \"$1\", files: { $(print_file_hashes)} };"
}

# Write an empty id first, so that the hash is independent of the previous id. service-worker.js then contains every file's hash.
write_release_id ""
write_release_id "$(compute_sha256 <service-worker.js | cut -c 1-16)"
