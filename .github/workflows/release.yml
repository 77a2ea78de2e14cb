# Releases the version in package.json, unless it has a release already. Every job can be run again.
name: Release

on:
  push:
    branches: [main]
    paths: [package.json]
  workflow_dispatch:

permissions: {}

concurrency:
  group: release
  cancel-in-progress: false

defaults:
  run:
    shell: bash

jobs:
  detect:
    if: github.ref == 'refs/heads/main'
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      contents: read
    outputs:
      version: ${{ steps.version.outputs.version }}
      is-new: ${{ steps.version.outputs.is-new }}
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - id: version
        name: Look for this version among the releases
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          version=$(jq -r .version package.json)
          tags=$(gh api --paginate "repos/$GITHUB_REPOSITORY/releases" --jq '.[] | select(.draft | not) | .tag_name')
          is_new=true
          if grep -qxF "v$version" <<< "$tags"; then is_new=false; fi
          printf 'version=%s\nis-new=%s\n' "$version" "$is_new" >> "$GITHUB_OUTPUT"

  check:
    needs: detect
    if: needs.detect.outputs.is-new == 'true'
    permissions:
      contents: read
    uses: ./.github/workflows/ci.yml

  # This job runs the dependencies' code, so it has no secret and cannot write.
  build:
    needs: [detect, check]
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: actions/setup-node@48b55a011bda9f5d6aeb4c2d9c7362e8dae4041e # v6.4.0
        with:
          node-version: 24
          package-manager-cache: false
      - run: npm ci --ignore-scripts
      - run: npm run package
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: release
          path: release/
          if-no-files-found: error
          overwrite: true

  publish:
    needs: [detect, build]
    runs-on: ubuntu-latest
    timeout-minutes: 10
    environment: npm
    permissions:
      id-token: write
    steps:
      - uses: actions/setup-node@48b55a011bda9f5d6aeb4c2d9c7362e8dae4041e # v6.4.0
        with:
          node-version: 24
          package-manager-cache: false
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: release
      - run: sha256sum --check SHA256SUMS
      - name: Publish the tarball, unless npm has this very one
        env:
          VERSION: ${{ needs.detect.outputs.version }}
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          tarball="./pagewell-$VERSION.tgz"
          ours="sha512-$(openssl dgst -sha512 -binary "$tarball" | base64 -w0)"
          theirs=$(npm view "pagewell@$VERSION" dist.integrity 2> /dev/null || true)
          if [[ $theirs == "$ours" ]]; then exit 0; fi
          if [[ -n $theirs ]]; then
            echo "::error::npm has another tarball as $VERSION. Run the workflow that published it again, or raise the version."
            exit 1
          fi
          # Only the first publication needs a token. Later ones use trusted publishing.
          if [[ -n $NPM_TOKEN ]]; then
            registry=$(npm config get registry)
            npm config set "${registry#https:}:_authToken" "$NPM_TOKEN"
          fi
          tag=latest
          if [[ $VERSION == *-* ]]; then tag=next; fi
          npm publish "$tarball" --provenance --access public --tag "$tag"

  release:
    needs: [detect, publish]
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      attestations: write
      contents: write
      id-token: write
    steps:
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: release
      - run: sha256sum --check SHA256SUMS
      - uses: actions/attest-build-provenance@a2bbfa25375fe432b6a289bc6b6cd05ecd0c4c32 # v4.1.0
        with:
          subject-checksums: SHA256SUMS
      - name: Fill a draft, then publish it
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
          TAG: v${{ needs.detect.outputs.version }}
        run: |
          is_draft=$(gh release view "$TAG" --json isDraft --jq .isDraft 2> /dev/null || true)
          if [[ $is_draft == false ]]; then exit 0; fi
          if [[ -z $is_draft ]]; then gh release create "$TAG" --draft --target "$GITHUB_SHA" --generate-notes; fi
          gh release upload "$TAG" ./* --clobber
          is_prerelease=false
          if [[ $TAG == *-* ]]; then is_prerelease=true; fi
          gh release edit "$TAG" --target "$GITHUB_SHA" --prerelease="$is_prerelease" --draft=false
