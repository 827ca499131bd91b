//! Writes Help's files into the site. Trunk runs this in the project's directory.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let output_directory =
        env::var_os("TRUNK_STAGING_DIR").ok_or("TRUNK_STAGING_DIR is not set")?;
    for file in mse_manual::build_site_files(Path::new("."))? {
        let path = PathBuf::from(&output_directory).join(file.path);
        path.parent().map(fs::create_dir_all).transpose()?;
        fs::write(path, file.content)?;
    }
    Ok(())
}
