require "json"

package = JSON.parse(File.read(File.join(__dir__, "package.json")))

Pod::Spec.new do |spec|
  spec.name = "Fleetcipher"
  spec.version = package["version"]
  spec.summary = package["description"]
  spec.license = package["license"]
  spec.authors = "The fleetcipher project"
  spec.homepage = "https://www.npmjs.com/package/fleetcipher-react-native"
  # CocoaPods asks for a source, though autolinking always gives it this folder.
  spec.source = { git: "" }
  spec.platforms = { ios: min_ios_version_supported }

  spec.source_files = "cpp/*.{h,cpp}", "ios/*.mm"
  # C++ headers must stay out of the umbrella header, which Swift reads.
  spec.private_header_files = "cpp/*.h"
  spec.vendored_frameworks = "ios/FleetcipherAddon.xcframework"

  install_modules_dependencies(spec)
end
