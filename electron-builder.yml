# Used by `npm run package`, which first builds and checks.
appId: app.chaperone.desktop
productName: Chaperone
copyright: The Chaperone contributors
artifactName: chaperone-${version}-${os}-${arch}.${ext}
directories:
  output: release
  buildResources: resources/icons
icon: resources/icons/icon.png
publish: null
# Every native module ships a Node-API build, which Electron loads as it is.
npmRebuild: false
afterPack: scripts/release/after-pack.mjs

files:
  - dist/cli/**
  - dist/desktop/**
  - dist/extension/**
  - packages/lexicon/data/**
  - packages/perception/data/**
  - resources/**
  - '!resources/bin'
  - '!**/*.map'
  - '!node_modules/@tesseract.js-data/eng/4.0.0'
  # Of ONNX Runtime's WebAssembly builds, only the plain one for Node is used.
  - '!node_modules/onnxruntime-web/dist/!(ort.node.min.*|ort-wasm-simd-threaded.mjs|ort-wasm-simd-threaded.wasm)'
  # Other platforms' binaries. A package is always built on the platform that it is for.
  - '!node_modules/onnxruntime-node/bin/*/!(${platform})'
  - '!node_modules/onnxruntime-node/bin/*/*/!(${arch})'
  - '!node_modules/keytar/prebuilds/!(${platform}-${arch})'
# Native code, workers and the files that they open by path cannot be read from an archive.
asarUnpack:
  - node_modules/**
  - dist/extension/**
extraResources:
  - { from: resources/bin, to: bin }
  - { from: packages/perception/data/name-model/LICENSE.md, to: licences/name-model.md }
  - { from: packages/perception/data/face-model/LICENSE.md, to: licences/face-model.md }
  - { from: models/names/notices.txt, to: licences/word-lists.txt }

electronFuses:
  # The installed `chaperone` command is this binary run as Node.
  runAsNode: true
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  # The window has no cookies, and encrypting them would ask for the keychain at every start.
  enableCookieEncryption: false
  resetAdHocDarwinSignature: true

mac:
  target: dmg
  category: public.app-category.productivity
win:
  target: nsis
nsis:
  oneClick: true
  perMachine: false
  include: scripts/release/uninstall.nsh
linux:
  target: [AppImage, deb]
  executableName: chaperone-app
  category: Utility
  maintainer: The Chaperone contributors
deb:
  packageName: chaperone
