; The Windows installer. installer.py defines VERSION, FOLDER, ICON, KILOBYTES, REMOVALS and OUT.

Target amd64-unicode
ManifestDPIAware true
RequestExecutionLevel user ; lab machines seldom give their users an administrator's rights
SetCompressor zlib

!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Eigenlens"
!define SUFFIX "Software\Classes\.eigenlens"
!define KIND "Eigenlens.Project"
!define WINDOW "$INSTDIR\eigenlens-window.exe"

Name Eigenlens
OutFile "${OUT}"
BrandingText "Eigenlens ${VERSION}"
InstallDir "$LOCALAPPDATA\Programs\Eigenlens"
InstallDirRegKey HKCU "${ENTRY}" InstallLocation

!include LogicLib.nsh
!include MUI2.nsh
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro Stop text
  SetErrorLevel 2
  Abort "${text}"
!macroend

; A running program cannot be opened for writing, and half of its files could not be replaced.
!macro WaitUntilClosed program
  ${DoWhile} ${FileExists} "${program}"
    ClearErrors
    FileOpen $1 "${program}" a
    ${IfNot} ${Errors}
      FileClose $1
      ${Break}
    ${EndIf}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL "Eigenlens is running. Close it, and try again." /SD IDCANCEL IDRETRY`
      !insertmacro Stop "Eigenlens is running, so nothing was changed."
    ${EndIf}
  ${Loop}
!macroend

!macro AnnounceFileTypes
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
  ClearErrors
  CreateDirectory "$INSTDIR"
  GetTempFileName $0 "$INSTDIR"
  ${If} ${Errors}
    !insertmacro Stop "You may not write to $INSTDIR. Choose another folder."
  ${EndIf}
  Delete $0

  ; Libraries left by an earlier version would be loaded in place of the new ones. Its uninstaller knows them.
  ReadRegStr $0 HKCU "${ENTRY}" InstallLocation
  ${If} $0 != ""
  ${AndIf} ${FileExists} "$0\uninstall.exe"
    !insertmacro WaitUntilClosed "$0\eigenlens-window.exe"
    !insertmacro WaitUntilClosed "$0\eigenlens.exe"
    ExecWait '"$0\uninstall.exe" /S _?=$0'
    Delete "$0\uninstall.exe"
    RMDir $0
  ${EndIf}

  SetOutPath "$INSTDIR"
  ClearErrors
  WriteUninstaller "$INSTDIR\uninstall.exe"
  File /r "${FOLDER}/*"
  ${If} ${Errors}
    !insertmacro Stop "Some files could not be written to $INSTDIR."
  ${EndIf}
  SetOutPath "$DOCUMENTS" ; where the shortcut starts
  CreateShortcut "$SMPROGRAMS\Eigenlens.lnk" "${WINDOW}"

  WriteRegStr HKCU "${SUFFIX}" "" "${KIND}"
  WriteRegStr HKCU "Software\Classes\${KIND}" "" "Eigenlens project"
  WriteRegStr HKCU "Software\Classes\${KIND}\DefaultIcon" "" "${WINDOW},0"
  WriteRegStr HKCU "Software\Classes\${KIND}\shell\open\command" "" '"${WINDOW}" "%1"'
  !insertmacro AnnounceFileTypes

  WriteRegStr HKCU "${ENTRY}" DisplayName Eigenlens
  WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${ENTRY}" DisplayIcon "${WINDOW}"
  WriteRegStr HKCU "${ENTRY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${ENTRY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${ENTRY}" EstimatedSize ${KILOBYTES}
  WriteRegDWORD HKCU "${ENTRY}" NoModify 1
  WriteRegDWORD HKCU "${ENTRY}" NoRepair 1
SectionEnd

Section Uninstall
  !insertmacro WaitUntilClosed "${WINDOW}"
  !insertmacro WaitUntilClosed "$INSTDIR\eigenlens.exe"
  ; Each installed file by name, and each folder only if it is then empty: whatever a user put there stays.
  !include /CHARSET=UTF8 "${REMOVALS}"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Eigenlens.lnk"

  ReadRegStr $0 HKCU "${SUFFIX}" ""
  ${If} $0 == "${KIND}"
    DeleteRegKey HKCU "${SUFFIX}"
  ${EndIf}
  DeleteRegKey HKCU "Software\Classes\${KIND}"
  DeleteRegKey HKCU "${ENTRY}"
  !insertmacro AnnounceFileTypes
SectionEnd
