//! The kinds of agent, and a choice of one or several.

use serde::{Deserialize, Serialize};

use super::{Choice, Choices};

choices! {
    /// One kind of agent.
    pub enum Cell {
        Riiu = "riiu": "RIIU",
        RiiuNoMeta = "riiu-no-meta": "RIIU without its meta-state",
        Gru = "gru": "GRU",
        Mlp = "mlp": "MLP",
        Elman = "elman": "Elman network",
        Lstm = "lstm": "LSTM",
    }
}

impl Cell {
    /// Those that `all` stands for. Stored links rely on it, so a new cell does not join them.
    pub const FOUR: [Self; 4] = [Self::Riiu, Self::RiiuNoMeta, Self::Gru, Self::Mlp];

    /// Whether it keeps a window of its own states, and so has an Auto-Φ.
    pub fn has_phi(self) -> bool {
        matches!(self, Self::Riiu | Self::RiiuNoMeta)
    }

    /// What its metrics' names begin with, in a result that has several cells.
    pub(crate) fn prefix(self) -> String {
        format!("{self}_").replace('-', "_")
    }
}

// tsify does not know that serde writes it as text.
#[cfg(target_family = "wasm")]
#[wasm_bindgen::prelude::wasm_bindgen(typescript_custom_section)]
const TYPE: &str = r#"export type CellChoice = Cell | "all" | `${Cell},${string}`;"#;

/// Which agents are trained.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum CellChoice {
    /// Those of [`Cell::FOUR`].
    All,
    /// One kind.
    One(Cell),
    /// These kinds.
    List(Vec<Cell>),
}

impl CellChoice {
    /// Each kind of agent.
    pub fn cells(&self) -> &[Cell] {
        match self {
            Self::All => &Cell::FOUR,
            Self::One(cell) => std::slice::from_ref(cell),
            Self::List(cells) => cells,
        }
    }
}

impl Choices for CellChoice {
    fn choices() -> Vec<Choice> {
        [Cell::choices(), vec![Choice { name: "all", label: "The first four, side by side" }]]
            .concat()
    }
}

impl From<CellChoice> for String {
    fn from(choice: CellChoice) -> Self {
        match choice {
            CellChoice::All => "all".into(),
            _ => Vec::from_iter(choice.cells().iter().map(|cell| cell.name())).join(","),
        }
    }
}

impl TryFrom<String> for CellChoice {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let named = |name| match name {
            "all" => Ok(Cell::FOUR.to_vec()),
            _ => Cell::named(name).map(|cell| vec![cell]).ok_or(format!("{name:?} is not a cell")),
        };
        let chosen = text.split(',').map(named).collect::<Result<Vec<_>, _>>()?.concat();
        Ok(match &Vec::from_iter(Cell::ALL.into_iter().filter(|cell| chosen.contains(cell)))[..] {
            [cell] => Self::One(*cell),
            cells if cells == Cell::FOUR => Self::All,
            cells => Self::List(cells.to_vec()),
        })
    }
}
