//! Screenshots, which WebDriver takes only of the window and only as PNG.

use std::io::Cursor;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use super::Driver;
use super::session::SCREENSHOT;
use crate::Failure;
use crate::driver::{JPEG_QUALITY, Shot};

impl Driver {
    pub(crate) async fn screenshot(&self, tab: usize, shot: Shot) -> Result<Vec<u8>, Failure> {
        // Only Firefox's own socket takes these.
        let how = json!({ "full": shot == Shot::WholePage, "hash": false, "scroll": false });
        let picture = self.demand(tab, SCREENSHOT, how).await?;
        let unreadable = || Failure::new("the screenshot cannot be read");
        let png = (BASE64_STANDARD.decode(picture.as_str().unwrap_or_default()))
            .map_err(|_| unreadable())?;
        if shot != Shot::Glimpse {
            return Ok(png);
        }
        let jpeg = tokio::task::spawn_blocking(move || as_jpeg(&png)).await;
        jpeg.ok().flatten().ok_or_else(unreadable)
    }

    /// As the page last gave them.
    pub(crate) async fn url_and_title(&self, tab: usize) -> Result<(String, String), Failure> {
        let tab = &self.state().tabs[tab];
        Ok((tab.url.clone(), tab.title.clone()))
    }
}

fn as_jpeg(png: &[u8]) -> Option<Vec<u8>> {
    let mut decoder = png::Decoder::new(Cursor::new(png));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().ok()?;
    let mut pixels = vec![0; reader.output_buffer_size()?];
    let frame = reader.next_frame(&mut pixels).ok()?;
    let colours = match frame.color_type {
        png::ColorType::Rgba => jpeg_encoder::ColorType::Rgba,
        png::ColorType::Rgb => jpeg_encoder::ColorType::Rgb,
        _ => return None,
    };
    let (width, height) = (frame.width.try_into().ok()?, frame.height.try_into().ok()?);
    let mut jpeg = Vec::new();
    jpeg_encoder::Encoder::new(&mut jpeg, JPEG_QUALITY)
        .encode(&pixels, width, height, colours)
        .ok()?;
    Some(jpeg)
}
