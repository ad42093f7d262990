"""The Mac app and its disk image. Only a Mac can seal an app, so only a Mac can build them."""
