; The Windows installer, for Inno Setup 6.3 or later. packaging/installers.py passes Version and Folder.

[Setup]
AppId=Eigenlens
AppName=Eigenlens
AppVersion={#Version}
DefaultDirName={autopf}\Eigenlens
DisableProgramGroupPage=yes
; Lab machines seldom give their users an administrator's rights.
PrivilegesRequired=lowest
PrivilegesRequiredOverridesAllowed=dialog
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
ChangesAssociations=yes
OutputBaseFilename=eigenlens-{#Version}-setup
SolidCompression=yes
UninstallDisplayIcon={app}\eigenlens-window.exe
WizardStyle=modern

[InstallDelete]
; Libraries left by an earlier version would be loaded in place of the new ones.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "{#Folder}\*"; DestDir: "{app}"; Flags: ignoreversion recursesubdirs

[Icons]
Name: "{autoprograms}\Eigenlens"; Filename: "{app}\eigenlens-window.exe"

[Registry]
Root: HKA; Subkey: "Software\Classes\.eigenlens"; ValueType: string; ValueData: "Eigenlens.Project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Eigenlens.Project"; ValueType: string; ValueData: "Eigenlens project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Eigenlens.Project\DefaultIcon"; ValueType: string; ValueData: "{app}\eigenlens-window.exe,0"
Root: HKA; Subkey: "Software\Classes\Eigenlens.Project\shell\open\command"; ValueType: string; ValueData: """{app}\eigenlens-window.exe"" ""%1"""

[Run]
Filename: "{app}\eigenlens-window.exe"; Description: "Start Eigenlens"; Flags: nowait postinstall skipifsilent
