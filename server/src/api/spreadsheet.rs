//! CSV that a spreadsheet opens properly.

use axum::{
    http::header,
    response::{IntoResponse, Response},
};

/// Without this mark, Excel reads UTF-8 as a local code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";
const STARTS_FORMULA: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// `file` must be the server's own words.
pub fn respond<const N: usize>(
    file: &str,
    columns: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> Response {
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::from(BYTE_ORDER_MARK));
    for row in std::iter::once(columns.map(String::from)).chain(rows) {
        writer.write_record(row).expect("a Vec takes any bytes");
    }
    let disposition = format!(r#"attachment; filename="{file}.csv""#);
    let headers = [
        (header::CONTENT_TYPE, "text/csv; charset=utf-8"),
        (header::CONTENT_DISPOSITION, &disposition),
    ];
    (headers, writer.into_inner().expect("a Vec takes any bytes")).into_response()
}

/// A player's text, with an apostrophe before what would be run as a formula. In much of Europe a
/// semicolon begins a new cell, so what follows one is guarded too.
pub fn text(typed: &str) -> String {
    let guard = |cell: &str| {
        let is_formula = (cell.trim_start_matches([' ', '"'])).starts_with(STARTS_FORMULA);
        format!("{}{cell}", if is_formula { "'" } else { "" })
    };
    typed.split(';').map(guard).collect::<Vec<_>>().join(";")
}

/// Spreadsheets take `2027-01-01 12:00:00` for a time, but RFC 3339 for text.
pub fn time(rfc_3339: impl ToString) -> String {
    rfc_3339.to_string().replace('T', " ").replace('Z', "")
}

pub fn optional(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}
