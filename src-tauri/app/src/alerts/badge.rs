//! The count, drawn on the tray's icon: few trays show text beside it.

use tauri::image::Image;

/// 1 to 9 and a plus sign, as five rows of three pixels.
const GLYPHS: [u16; 10] = [
    0b010_110_010_010_111,
    0b111_001_111_100_111,
    0b111_001_111_001_111,
    0b101_101_111_001_001,
    0b111_100_111_001_111,
    0b111_100_111_101_111,
    0b111_001_001_001_001,
    0b111_101_111_101_111,
    0b111_101_111_001_111,
    0b000_010_111_010_000,
];
const RED: [u8; 4] = [0xd9, 0x30, 0x36, 0xff];
const WHITE: [u8; 4] = [0xff; 4];

pub fn with_count(icon: &Image, count: usize) -> Image<'static> {
    let (mut pixels, side) = (icon.rgba().to_vec(), icon.width() as i32);
    if let Some(glyph) = count.checked_sub(1).map(|at| GLYPHS[at.min(GLYPHS.len() - 1)]) {
        let (radius, dot) = (side * 5 / 16, (side / 14).max(1));
        let centre = side - radius - 1;
        for (at, pixel) in (0i32..).zip(pixels.as_chunks_mut::<4>().0) {
            let (x, y) = (at % side - centre, at / side - centre);
            let (column, row) = ((x + dot * 3 / 2).div_euclid(dot), (y + dot * 5 / 2).div_euclid(dot));
            let inked = (0..3).contains(&column)
                && (0..5).contains(&row)
                && glyph >> (14 - row * 3 - column) & 1 == 1;
            if x * x + y * y <= radius * radius {
                *pixel = if inked { WHITE } else { RED };
            }
        }
    }
    Image::new_owned(pixels, icon.width(), icon.height())
}
