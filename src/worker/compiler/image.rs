//! The JDK's own classes, read for javac straight from the JDK's image. Its own way to them, through
//! the `jrt:` file system, is a quarter of its first compile.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::OnceLock;

use jimage_rs::JImage;

use crate::sys;

pub struct Image {
    file: JImage,
    /// By module, and then by package with its dots: the classes' names, each followed by a space.
    classes: BTreeMap<String, HashMap<String, String>>,
}

static IMAGE: OnceLock<Option<Image>> = OnceLock::new();

impl Image {
    /// Reads the index of the image that goes with a JVM's `library`, unless that has been done.
    pub fn load(library: &Path) {
        IMAGE.get_or_init(|| Self::read(&library.ancestors().nth(2)?.join("modules")));
    }

    /// `None` for an image of a kind that is left to javac.
    pub fn get() -> Option<&'static Self> {
        IMAGE.get()?.as_ref()
    }

    pub fn modules(&self) -> impl Iterator<Item = &String> {
        self.classes.keys()
    }

    /// Their names within the package, as in `Map$Entry`.
    pub fn classes(&self, module: &str, package: &str) -> impl Iterator<Item = &str> {
        let names = self.classes.get(module).and_then(|packages| packages.get(package));
        names.into_iter().flat_map(|names| names.split_terminator(' '))
    }

    pub fn class(&self, module: &str, binary_name: &str) -> Option<Vec<u8>> {
        let name = format!("/{module}/{}.class", binary_name.replace('.', "/"));
        Some(self.file.find_resource(&name).ok()??.into_owned())
    }

    /// javac reads each class once, and the kernel maps up to 2 MB around it.
    pub fn release(&self) {
        // SAFETY: the crate maps the whole file, for reading only.
        unsafe { sys::worker::release_pages(self.file.raw().as_slice()) };
    }

    fn read(path: &Path) -> Option<Self> {
        let file = JImage::open(path).ok()?;
        let mut folders = HashMap::<_, String>::new();
        for name in file.resource_names_iter() {
            let name = name.ok()?;
            if name.extension == "class" {
                folders.entry((name.module, name.parent)).or_default().extend([&name.base, " "]);
            }
        }
        let mut classes = BTreeMap::<_, HashMap<_, _>>::new();
        for ((module, folder), names) in folders {
            // With `--enable-preview`, classes in here would stand in for others.
            if folder.starts_with("META-INF/preview") {
                return None;
            }
            classes.entry(module.into()).or_default().insert(folder.replace('/', "."), names);
        }
        Some(Self { file, classes })
            .filter(|it| it.class("java.base", "java.lang.Object").is_some())
    }
}
