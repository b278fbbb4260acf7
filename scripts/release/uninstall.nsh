; Removes the keys through which browsers find the extension's native host. An update keeps them.
!macro customUnInstall
  ${ifNot} ${isUpdated}
    DeleteRegKey HKCU "Software\Google\Chrome\NativeMessagingHosts\app.chaperone.host"
    DeleteRegKey HKCU "Software\Chromium\NativeMessagingHosts\app.chaperone.host"
    DeleteRegKey HKCU "Software\Microsoft\Edge\NativeMessagingHosts\app.chaperone.host"
    DeleteRegKey HKCU "Software\BraveSoftware\Brave-Browser\NativeMessagingHosts\app.chaperone.host"
  ${endIf}
!macroend
