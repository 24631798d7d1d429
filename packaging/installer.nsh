; A running `sprag mcp` locks sprag.exe, and the installer would leave the old one in place.
; Windows lets a running program be renamed, so an unlocked copy takes its place first. A copy, because
; the person may still cancel after this.
!macro UnlockCommand
  Push $0
  System::Call 'kernel32::GetTickCount()i.r0'
  ClearErrors
  Rename "$INSTDIR\sprag.exe" "$INSTDIR\sprag-$0.tmp"
  ${IfNot} ${Errors}
    CopyFiles /SILENT "$INSTDIR\sprag-$0.tmp" "$INSTDIR\sprag.exe"
    Delete "$INSTDIR\sprag-*.tmp"
  ${EndIf}
  ClearErrors
  Pop $0
!macroend

!macro NSIS_HOOK_PREINSTALL
  !insertmacro UnlockCommand
!macroend

!macro NSIS_HOOK_PREUNINSTALL
  !insertmacro UnlockCommand
!macroend
