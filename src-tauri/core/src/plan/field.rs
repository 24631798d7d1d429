//! The fields of a plan and the names that they go by.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    Product,
    TargetUsers,
    Mvp,
    CurrentStage,
    TargetStage,
    BuildStyle,
    NonGoals,
    Constraints,
    SuccessCriteria,
    CurrentFocus,
}

impl Field {
    pub fn is_stage(self) -> bool {
        matches!(self, Field::CurrentStage | Field::TargetStage)
    }
}

/// A field, as one heading or label names it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Name {
    pub field: Field,
    /// One of the field's other names. Many are everyday words, so they yield to the field's own.
    pub is_alias: bool,
    /// A name of Product that also describes the MVP, where nothing else does.
    pub is_brief: bool,
}

pub(super) const MAX_NAME_CHARS: usize = 48;

impl Name {
    pub fn of(text: &str) -> Option<Name> {
        if text.chars().nth(MAX_NAME_CHARS).is_some() {
            return None;
        }
        let without_remark = text.split_once(['(', '（']).map(|(name, _)| name);
        Name::by_key(&key(text)).or_else(|| Name::by_key(&key(without_remark?)))
    }

    fn by_key(key: &str) -> Option<Name> {
        let is_brief = matches!(key, "productbrief" | "brief" | "productdefinition" | "servicedefinition");
        let own = own_name(key);
        let field = own.or_else(|| other_name(key)).or(is_brief.then_some(Field::Product))?;
        Some(Name { field, is_alias: own.is_none(), is_brief })
    }
}

fn own_name(key: &str) -> Option<Field> {
    Some(match key {
        "product" => Field::Product,
        "targetusers" => Field::TargetUsers,
        "mvp" => Field::Mvp,
        "currentstage" => Field::CurrentStage,
        "targetstage" => Field::TargetStage,
        "buildstyle" => Field::BuildStyle,
        "nongoals" => Field::NonGoals,
        "constraints" => Field::Constraints,
        "successcriteria" => Field::SuccessCriteria,
        "currentfocus" => Field::CurrentFocus,
        _ => return None,
    })
}

#[rustfmt::skip]
fn other_name(key: &str) -> Option<Field> {
    Some(match key {
        "service" | "project" | "projectname" | "productname" | "name" | "oneliner"
        | "제품" | "제품정의" | "서비스" | "서비스정의" | "프로젝트명" | "한줄소개" => Field::Product,
        "users" | "targetuser" | "audience" | "targetaudience"
        | "타깃사용자" | "타겟사용자" | "대상사용자" => Field::TargetUsers,
        "mvpgoal" | "mvpscope" | "mvp목표" | "mvp범위" | "mvp핵심범위" | "첫검증상품" => Field::Mvp,
        "stage" | "phase" | "currentphase"
        | "단계" | "현재단계" | "현재스테이지" | "스테이지" | "페이즈" => Field::CurrentStage,
        "target" | "goalstage" | "rununtil" | "runtarget" | "servicetarget" | "qualitytarget"
        | "목표단계" | "목표스테이지" | "서비스목표" | "품질목표" | "실행목표" => Field::TargetStage,
        "stack" | "technicalstack" | "techstack"
        | "기술스택" | "기술선택" | "기본기술선택" | "모바일앱개발방향" => Field::BuildStyle,
        "nongoal" | "outofscope" | "제외범위" | "mvp제외범위" | "나중에만들것" => Field::NonGoals,
        "constraint" | "risks" | "제약" | "제약사항" | "리스크" | "법적운영리스크" => Field::Constraints,
        "successmetrics" | "successsignal" | "successsignals" | "validation" | "validationplan"
        | "성공지표" | "성공기준" | "완료기준" | "검증" | "검증방법" => Field::SuccessCriteria,
        "priority" | "priorities" | "focus" | "우선순위" | "반드시먼저만들것" => Field::CurrentFocus,
        _ => return None,
    })
}

/// A name without its numbering, case, spacing and decoration.
fn key(text: &str) -> String {
    let is_kept = |c: &char| c.is_ascii_alphanumeric() || ('가'..='힣').contains(c);
    let is_ordinal = |word: &str| word.len() == 1 || word.chars().all(|c| "IVXivx".contains(c));
    let text = match text.split_once(['.', ')']) {
        Some((ordinal, name)) if is_ordinal(ordinal) => name,
        _ => text,
    };
    text.chars().filter(is_kept).skip_while(char::is_ascii_digit).map(|c| c.to_ascii_lowercase()).collect()
}

/// Whether the letters and digits of `text` spell one of `words`, none of which is long.
fn spells(text: &str, words: &[&str]) -> bool {
    let letters: String = text.chars().filter(|c| c.is_alphanumeric()).take(16).collect();
    words.iter().any(|word| word.eq_ignore_ascii_case(&letters))
}

pub(super) fn is_placeholder(text: &str) -> bool {
    spells(text, &["", "tbd", "todo", "na", "none", "pending"])
}

/// A title that names the document and not the product.
#[rustfmt::skip]
pub(super) fn is_stock_title(text: &str) -> bool {
    spells(text, &[
        "plan", "planmd", "productplan", "projectplan", "serviceplan", "readme",
        "기획서", "제품기획서", "프로젝트기획서", "서비스기획서",
    ])
}
